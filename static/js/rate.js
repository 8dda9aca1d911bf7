// The rating page. It never waits for the server: the next cards are in hand, and ratings follow by the outbox.

import { api } from "./api.js";
import { turnInto } from "./morph.js";
import * as outbox from "./outbox.js";

const TURN = 280; // ms that one face takes to become the next. A second tap in that time is a slip.
const DEAL_AGAIN = 3_000; // ms
const MOST_WAITING = 5;
const MOST_SKIPPED = 40;

const $ = (selector) => document.querySelector(selector);
const form = $("#rating");
const stage = $("#stage");
const words = form.dataset;
const enough = Number(words.enough);

const unsent = () => outbox.waiting().filter(({ kind }) => kind === "rating");
const hand = [...stage.children].map((card) => ({
  id: card.dataset.card,
  drawing: card.querySelector("svg").cloneNode(true),
  description: card.firstElementChild.getAttribute("aria-label"),
}));
const past = []; // {card, rated}, for undo
const skipped = [];
let count = Number(words.count); // as the server last said
let shown = hand[0];
let turning = false;
let welcomed = count >= enough;

function showWhetherBusy() {
  stage.setAttribute("aria-busy", Boolean(turning) || !hand.length);
  stage.classList.toggle("empty", !hand.length);
}

function show() {
  const tally = (count < enough ? words.towards : words.beyond).replace("{count}", count);
  if ($("#tally").textContent !== tally) $("#tally").textContent = tally; // or it would be spoken again
  $("#undo").setAttribute("aria-disabled", !past.length);
  showWhetherBusy();
  if (!hand.length || hand[0] === shown) return;
  shown = hand[0];
  const holder = stage.querySelector(".contour");
  holder.setAttribute("aria-label", shown.description);
  $("#spoken").textContent = shown.description;
  turnInto(holder.querySelector("svg"), shown.drawing, TURN);
  pause();
}

function pause() {
  clearTimeout(turning);
  turning = setTimeout(() => {
    turning = false;
    $(".chosen")?.classList.remove("chosen");
    showWhetherBusy();
  }, TURN);
  showWhetherBusy();
}

function open(panel) {
  for (const each of [form, $("#enough"), $("#finished")]) each.hidden = each !== panel;
  (panel === form ? form : panel.querySelector("h1")).focus({ preventScroll: true });
}

function wanted() {
  return {
    more: Math.max(0, words.inHand - hand.length),
    // A card whose rating is still on its way must not come again either.
    skipped: [...skipped, ...unsent().map(({ subject }) => subject)].slice(-MOST_SKIPPED),
    waiting: hand.slice(0, MOST_WAITING).map((card) => card.id),
  };
}

function receive(answer, { last }) {
  $("#meter").value = answer.meter;
  $("#meter-figure").textContent = `${answer.meter}%`;
  for (const { id, svg, description } of answer.cards) {
    // Undo may have brought it back meanwhile, or another answer may have brought it first.
    if (hand.some((card) => card.id === id) || unsent().some(({ subject, value }) => value && subject === id)) continue;
    hand.push({ id, description, drawing: new DOMParser().parseFromString(svg, "text/html").querySelector("svg") });
  }
  count = answer.count;
  show();
  if (!last) return;
  if (!hand.length) open($("#finished"));
  else if (count >= enough && !welcomed) open($("#enough"));
  welcomed ||= count >= enough;
  $("#done")?.toggleAttribute("hidden", count < enough);
}

// A rating's own request brings the next cards.
outbox.page.send = async (entry, [method, url, body]) => {
  if (entry.kind !== "rating") return api(method, url, body);
  const answer = await api(method, url, { ...body, ...wanted() });
  outbox.remove(entry.key);
  receive(answer, { last: !unsent().length });
};

let dealing = false;

/** Fill the hand when no rating will: after a skip or a refusal, or when another tab has sent the ratings. */
async function deal() {
  if (dealing || unsent().length) return;
  dealing = true;
  const pairs = Object.entries(wanted()).flatMap(([name, values]) => [values].flat().map((v) => [name, v]));
  try {
    receive(await api("GET", `${words.cards}?${new URLSearchParams(pairs)}`), { last: !unsent().length });
    $("#trouble").hidden = true;
  } catch (error) {
    Object.assign($("#trouble"), { textContent: error.message, hidden: hand.length > 0 });
    setTimeout(deal, DEAL_AGAIN);
  }
  dealing = false;
}

function rate(button) {
  if (turning || !hand.length) return;
  const card = hand.shift();
  past.push({ card, rated: true });
  button.classList.add("chosen");
  pause();
  show();
  outbox.add("rating", card.id, { value: Number(button.value) });
}

function skip() {
  if (turning || !hand.length) return;
  const card = hand.shift();
  past.push({ card, rated: false });
  skipped.push(card.id);
  show();
  deal();
}

function undo() {
  if (turning || !past.length) return;
  const { card, rated } = past.pop();
  hand.unshift(card);
  if (rated) outbox.add("rating", card.id, { value: null });
  show();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  rate(event.submitter);
});
$("#skip").addEventListener("click", skip);
$("#undo").addEventListener("click", undo);
$("#carry-on").addEventListener("click", () => open(form));

// Single keys act only while the focus is in this part of the page (WCAG 2.1.4).
$("main").addEventListener("keydown", (event) => {
  if (form.hidden || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = (button) => button.getAttribute("aria-keyshortcuts") === event.key.toUpperCase();
  [...form.querySelectorAll("button")].find(shortcut)?.click();
});
addEventListener("storage", ({ key }) => key?.startsWith("rating:") && deal());
outbox.changes.addEventListener("refused", deal);
// The server drew this page without knowing of the ratings that still wait.
hand.splice(0, Infinity, ...hand.filter(({ id }) => !unsent().some(({ subject }) => subject === id)));
show();
form.focus({ preventScroll: true });
