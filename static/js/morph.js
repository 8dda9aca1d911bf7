// Every face in one look is drawn with the same paths and commands, so one becomes another number by number.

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
  const first = drawing.querySelector("path");
  for (let share = 0; share < 1; ) {
    await new Promise(requestAnimationFrame);
    if (!first.isConnected) return; // another look has taken its place
    share = prefersStill() ? 1 : Math.min(1, (performance.now() - start) / milliseconds);
    blend(drawing, from, to, share * share * (3 - 2 * share));
  }
}

const commandsOf = (drawing) =>
  [...drawing.querySelectorAll("path")].map((path) => path.getAttribute("d").replace(/[^a-z]/g, "")).join();

/** Turn a drawing into another: by morphing if they share a look, and otherwise by fading. */
export async function turnInto(drawing, other, milliseconds = 1400) {
  if (commandsOf(drawing) === commandsOf(other)) return morph(drawing, shapeOf(other), milliseconds);
  drawing.replaceChildren(...other.cloneNode(true).children);
  if (prefersStill()) return;
  // The paper stays, and a sheet of it over the new ink clears.
  const sheet = drawing.appendChild(drawing.querySelector("rect").cloneNode());
  await sheet.animate({ opacity: [1, 0] }, milliseconds).finished;
  sheet.remove();
}
