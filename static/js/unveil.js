// After two yeses, the veiled contour becomes the exact one.

import { sleep } from "./api.js";
import { blend, morph, prefersStill, shapeOf } from "./morph.js";

if (!prefersStill()) {
  const drawing = document.querySelector(".portrait svg");
  const exact = shapeOf(drawing);
  blend(drawing, shapeOf(document.querySelector("#veil").content), exact, 0);
  await sleep(700);
  await morph(drawing, exact, 2000);
}
