// The partner's prompt that the next message answers. The address names it, so that a link can choose one
// and a reload keeps it.

const bar = document.querySelector("#answering");
const openers = document.querySelector("#openers");

const chosen = () => [...openers.children].find(({ dataset }) => `#${dataset.prompt}` === location.hash);

function show() {
  bar.hidden = !chosen();
  if (chosen()) bar.querySelector(".quote").replaceWith(chosen().querySelector(".quote").cloneNode(true));
}

function choose(prompt) {
  history.replaceState(null, "", prompt ? `#${prompt}` : location.pathname);
  show();
}

/** What a message needs in order to answer the chosen prompt, if there is one. That ends the choice. */
export function takeAnswering() {
  const opener = chosen();
  if (!opener) return {};
  choose(null);
  const [prompt, text] = ["small", "q"].map((part) => opener.querySelector(part).textContent);
  return { prompt: opener.dataset.prompt, quote: { prompt, text } };
}

openers.addEventListener("click", ({ target }) => target.closest("button") && choose(target.closest("button").dataset.prompt));
bar.querySelector("button").addEventListener("click", () => choose(null));
addEventListener("hashchange", show);
show();
