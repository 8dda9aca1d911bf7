// The box that a message is written in.

const form = document.querySelector("#composer");
const box = document.querySelector("#text");
const button = document.querySelector("#send");
const refusal = document.querySelector("#refusal");
const counter = document.querySelector("#length");
const longest = Number(box.dataset.longest);
const number = new Intl.NumberFormat(document.documentElement.lang);

// As the server counts: in code points, without the spaces around.
const length = () => [...box.value.trim()].length;

function fit() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
  counter.hidden = length() < longest * 0.9;
  counter.textContent = counter.hidden ? "" : `${number.format(length())} / ${number.format(longest)}`;
  counter.classList.toggle("over", length() > longest);
}

function explain(reason) {
  refusal.textContent = reason;
  refusal.hidden = !reason;
}

export function compose({ store, onSend, onType }) {
  function write(text) {
    store.draft = box.value = text;
    fit();
  }

  box.addEventListener("input", () => {
    store.draft = box.value;
    explain("");
    fit();
    if (box.value) onType();
  });
  box.addEventListener("keydown", (event) => {
    // On a phone, Enter is the only way to a new line.
    const sends = event.key === "Enter" && !event.shiftKey && !matchMedia("(pointer: coarse)").matches;
    // Safari marks the Enter that picks a word in an input method only by this key code.
    if (!sends || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    form.requestSubmit();
  });
  // Keeps the focus in the box, and so the keyboard up.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    explain(length() > longest ? refusal.dataset.tooLong : "");
    box.focus();
    if (length() === 0 || length() > longest) return;
    onSend(box.value.trim().replace(/[\0\p{Surrogate}]/gu, "\ufffd"));
    write("");
  });
  document.querySelector("#openers").addEventListener("click", ({ target }) => {
    const opener = target.closest("button");
    if (!opener) return;
    if (!opener.dataset.prompt) write(opener.textContent);
    box.focus();
  });
  addEventListener("storage", ({ key }) => {
    if (key !== store.draftKey) return;
    box.value = store.draft;
    fit();
  });

  write(box.value || store.draft);
  button.disabled = false;
  if (matchMedia("(pointer: fine)").matches) box.focus();

  return {
    putBack(texts, reason) {
      write([...texts, box.value].filter(Boolean).join("\n"));
      explain(reason);
    },
  };
}
