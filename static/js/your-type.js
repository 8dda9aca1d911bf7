// The slider that turns a member's ideal contour into its opposite.

import { blend, prefersStill, shapeOf } from "./morph.js";

const [portrait, slider] = ["#portrait", "#share"].map((id) => document.querySelector(id));
const [opposite, ideal] = ["#opposite", "#ideal"].map((id) => shapeOf(document.querySelector(id)));
let touched = prefersStill();

slider.addEventListener("input", () => {
  touched = true;
  blend(portrait, opposite, ideal, slider.value / 100);
});

// The ideal grows out of the average face, which shows what the slider is for.
const start = performance.now();
for (let share = 0; share < 1 && !touched; await new Promise(requestAnimationFrame)) {
  share = Math.min(1, (performance.now() - start) / 1400);
  const place = 1 - (1 - share) ** 3 / 2;
  slider.value = 100 * place;
  blend(portrait, opposite, ideal, place);
}
