// Brings an error into view, whether the server drew it or a script has just shown it.

const ERRORS = ".errorlist, .note.error";

const first = [...document.querySelectorAll(ERRORS)].find((error) => error.offsetParent);
// Once loaded, or the browser's own autofocus and scrolling would come after.
addEventListener("load", () => {
  first?.parentElement.querySelector("[aria-invalid=true]")?.focus({ preventScroll: true });
  first?.scrollIntoView({ block: "center" });
});

new MutationObserver((changes) => {
  const shown = changes.find(({ target }) => !target.hidden && target.matches(ERRORS));
  shown?.target.scrollIntoView({ block: "nearest" });
}).observe(document.body, { subtree: true, attributeFilter: ["hidden"] });
