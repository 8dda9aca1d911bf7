// Says, on every page, what waits in the outbox and what was refused. Empties it at logout.

import { member, words } from "./api.js";
import * as outbox from "./outbox.js";

const $ = (selector) => document.querySelector(selector);

function refusal({ key, kind, text = "", refused }) {
  const item = $(`#refused-${kind}`).content.firstElementChild.cloneNode(true);
  item.dataset.key = key;
  item.querySelector("[data-reason]").textContent = refused;
  item.querySelector("blockquote")?.append(text);
  item.querySelector("button").addEventListener("click", () => outbox.remove(key));
  return item;
}

function show() {
  const waiting = outbox.heldUp ? outbox.waiting().filter((entry) => !outbox.page.sendsItself(entry)) : [];
  for (const line of document.querySelectorAll("[data-waiting-kind]")) {
    const { waitingKind, words } = line.dataset;
    const count = waiting.filter(({ kind }) => kind === waitingKind).length;
    const text = count ? words.replace("{count}", count) : "";
    if (line.textContent !== text) Object.assign(line, { textContent: text, hidden: !count });
  }
  // Left alone unless it differs: the member may be copying from it.
  const refused = outbox.entries().filter((entry) => entry.refused);
  const shown = [...$("#refused").children].map((item) => item.dataset.key);
  if (String(shown) !== String(refused.map(({ key }) => key))) $("#refused").replaceChildren(...refused.map(refusal));
}

function carryOn() {
  outbox.keepSending();
  show();
}

/** Whether the member still wants to end their login, once told of anything that would go unsent. */
export async function readyToLeave() {
  await outbox.flush();
  if (outbox.entries().length && !confirm(words.leaveUnsent)) return false;
  sessionStorage.leaving = "yes";
  return true;
}

if (member) {
  sessionStorage.member = member;
  delete sessionStorage.leaving;
  outbox.changes.addEventListener("change", show);
  addEventListener("storage", carryOn);
  // By then the page's own script has said what it sends itself.
  addEventListener("DOMContentLoaded", carryOn);
} else if ("loggedOut" in document.body.dataset && sessionStorage.member) {
  // Nothing written may outlive a logout on a shared computer. A login that ran out keeps it for its owner.
  if (sessionStorage.leaving) outbox.keysOf(sessionStorage.member).forEach(outbox.remove);
  $("#log-in-to-send").hidden = !sessionStorage.typed && !outbox.entries(sessionStorage.member).length;
}
