import { sleep } from "./api.js";
import { prefersStill, turnInto } from "./morph.js";

const drawing = document.querySelector(".parade svg");
const hold = document.querySelector(".parade input");
const faces = [...document.querySelectorAll(".parade template")].map(({ content }) => content.querySelector("svg"));

hold.parentElement.hidden = prefersStill();
for (let shown = 0; !prefersStill(); ) {
  await sleep(2200);
  if (!hold.checked) await turnInto(drawing, faces[++shown % faces.length]);
}
