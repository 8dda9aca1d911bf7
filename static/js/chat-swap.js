// "Swap contact details": the strip above the thread, and its dialog.

import { api } from "./api.js";
import { settle } from "./forms.js";

const dialog = document.querySelector("#swap");
const input = dialog.querySelector("#contact");
const problem = dialog.querySelector("[role=alert]");

const SUGGESTED_FROM = 20; // messages

let shown;
let correcting = false;

function stageOf({ newest, contact, partner_offered, partner_contact }) {
  if (correcting) return "correcting";
  if (contact) return partner_contact ? "done" : "waiting";
  if (partner_offered) return "asked";
  return newest >= SUGGESTED_FROM ? "ripe" : "none";
}

export function showSwap(state) {
  shown = state;
  const stage = stageOf(state);
  for (const part of document.querySelectorAll("[data-swap]")) part.hidden = !part.dataset.swap.includes(stage);
  for (const part of document.querySelectorAll("[data-contact]")) {
    const contact = state[part.dataset.contact] ?? "";
    if (part.textContent !== contact) part.textContent = contact;
  }
  if (!dialog.open) input.value = state.contact ?? "";
}

async function change(method, body) {
  problem.hidden = true;
  try {
    const state = await api(method, dialog.dataset.url, body);
    settle();
    correcting = false;
    if (state.partner_contact) dialog.querySelector("#swap-close").focus();
    else dialog.close();
    showSwap(state);
  } catch (error) {
    problem.textContent = error.message;
    problem.hidden = false;
  }
}

for (const opener of document.querySelectorAll("[data-opens-swap]")) {
  opener.addEventListener("click", () => {
    // Closing the menu first gives the focus back to its button, to which the dialog will return it.
    opener.closest("dialog")?.close();
    problem.hidden = true;
    dialog.showModal();
  });
}
dialog.querySelector("#swap-close").addEventListener("click", () => dialog.close());
dialog.querySelector("#swap-withdraw").addEventListener("click", () => change("DELETE"));
dialog.querySelector("#swap-correct").addEventListener("click", () => {
  correcting = true;
  showSwap(shown);
  input.value = shown.contact;
  input.focus();
});
dialog.addEventListener("close", () => {
  correcting = false;
  showSwap(shown);
});
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  change("PUT", { contact: input.value });
});
