// The look picker's live preview.

import { api } from "./api.js";

const form = document.querySelector("#look");
const [mirror, problem] = [".mirror .contour", ".note.error"].map((selector) => form.querySelector(selector));

const chosen = () =>
  String(new URLSearchParams([...form.querySelectorAll(".looks :checked")].map(({ name, value }) => [name, value])));

async function preview() {
  const asked = chosen();
  try {
    const { svg } = await api("GET", `${form.dataset.preview}?${asked}`);
    if (asked === chosen()) mirror.innerHTML = svg; // or a later tap's answer is on its way
    problem.hidden = true;
  } catch (error) {
    Object.assign(problem, { textContent: error.message, hidden: false });
  }
}

form.addEventListener("change", preview);
// After Back or a login, the form may hold other choices than the page was drawn with.
addEventListener("pageshow", () => setTimeout(preview));
addEventListener("online", preview);
