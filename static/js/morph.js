// Every contour is drawn with the same paths and commands, so one becomes another number by number.

const NUMBER = /-?(?:\d+\.?\d*|\.\d+)/g;

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The numbers of each path in a drawing. */
export const shapeOf = (drawing) =>
  [...drawing.querySelectorAll("path")].map((path) => path.getAttribute("d").match(NUMBER).map(Number));

/** Draw the shape that lies `share` of the way between two others. */
export function blend(drawing, from, to, share) {
  drawing.querySelectorAll("path").forEach((path, p) => {
    let n = -1;
    const between = () => ` ${(from[p][++n] + (to[p][n] - from[p][n]) * share).toFixed(2)}`;
    path.setAttribute("d", path.getAttribute("d").replace(NUMBER, between).replace(/ +/g, " "));
  });
}

export async function morph(drawing, to, milliseconds = 1400) {
  const from = shapeOf(drawing);
  const start = performance.now();
  for (let share = 0; share < 1; ) {
    await new Promise(requestAnimationFrame);
    share = prefersStill() ? 1 : Math.min(1, (performance.now() - start) / milliseconds);
    blend(drawing, from, to, share * share * (3 - 2 * share));
  }
}
