import { sleep } from "./api.js";
import { morph, prefersStill, shapeOf } from "./morph.js";

const drawing = document.querySelector(".parade svg");
const hold = document.querySelector(".parade input");
const faces = [...document.querySelectorAll(".parade template")].map(({ content }) => shapeOf(content));

hold.parentElement.hidden = prefersStill();
for (let shown = 0; !prefersStill(); ) {
  await sleep(2200);
  if (!hold.checked) await morph(drawing, faces[++shown % faces.length]);
}
