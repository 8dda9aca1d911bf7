// The rating page. It never waits for the server: the next cards are in hand, and ratings follow in order.

import { api, sleep } from "./api.js";
import { morph, shapeOf } from "./morph.js";

const TURN = 280; // ms that one face takes to become the next. A second tap in that time is a slip.
const MOST_WAITING = 5;
const MOST_SKIPPED = 40;

const $ = (selector) => document.querySelector(selector);
const form = $("#rating");
const stage = $("#stage");
const words = form.dataset;
const enough = Number(words.enough);

const hand = [...stage.children].map((card) => ({
  id: card.dataset.card,
  shape: shapeOf(card),
  description: card.firstElementChild.getAttribute("aria-label"),
}));
const past = []; // {card, rated}, for undo
const skipped = [];
let count = Number(words.count);
let shown = hand[0];
let turning = false;
let welcomed = count >= enough;
let unsent = 0;
let lastRequest = Promise.resolve();

function showWhetherBusy() {
  stage.setAttribute("aria-busy", Boolean(turning) || !hand.length);
  stage.classList.toggle("empty", !hand.length);
}

function show() {
  $("#tally").textContent = (count < enough ? words.towards : words.beyond).replace("{count}", count);
  $("#undo").setAttribute("aria-disabled", !past.length);
  showWhetherBusy();
  if (!hand.length || hand[0] === shown) return;
  shown = hand[0];
  const drawing = stage.querySelector(".contour");
  drawing.setAttribute("aria-label", shown.description);
  $("#spoken").textContent = `${$("#tally").textContent}. ${shown.description}`;
  morph(drawing, shown.shape, TURN);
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
    skipped: [...skipped, ...past.slice(-unsent).map(({ card }) => card.id)].slice(-MOST_SKIPPED),
    waiting: hand.slice(0, MOST_WAITING).map((card) => card.id),
  };
}

function receive(answer) {
  $("#meter").value = answer.meter;
  $("#meter-figure").textContent = `${answer.meter}%`;
  for (const { id, svg, description } of answer.cards) {
    if (hand.some((card) => card.id === id)) continue; // undo has brought it back meanwhile
    hand.push({ id, description, shape: shapeOf(new DOMParser().parseFromString(svg, "text/html")) });
  }
  if (unsent > 1) return show();
  count = answer.count;
  show();
  if (!hand.length) open($("#finished"));
  else if (count >= enough && !welcomed) open($("#enough"));
  welcomed ||= count >= enough;
  $("#done")?.toggleAttribute("hidden", count < enough);
}

/** Make a request after those before it, for as long as it takes. Each is safe to repeat. */
function send(request) {
  unsent++;
  lastRequest = lastRequest.then(async () => {
    for (let wait = 500; ; wait = Math.min(2 * wait, 5000)) {
      try {
        receive(await request());
        $("#trouble").hidden = true;
        break;
      } catch (error) {
        const passing = [0, 429].includes(error.status) || error.status >= 500;
        $("#trouble").textContent = passing ? words.unsaved : error.message;
        $("#trouble").hidden = false;
        if (!passing) break;
        await sleep(wait);
      }
    }
    unsent--;
  });
}

const ratingUrl = (card) => `${words.cards}${card.id}/rating/`;

function rate(button) {
  if (turning || !hand.length) return;
  const card = hand.shift();
  past.push({ card, rated: true });
  count++;
  button.classList.add("chosen");
  pause();
  show();
  send(() => api("PUT", ratingUrl(card), { value: Number(button.value), ...wanted() }));
}

function skip() {
  if (turning || !hand.length) return;
  const card = hand.shift();
  past.push({ card, rated: false });
  skipped.push(card.id);
  show();
  send(() => {
    const pairs = Object.entries(wanted()).flatMap(([name, values]) => [values].flat().map((v) => [name, v]));
    return api("GET", `${words.cards}?${new URLSearchParams(pairs)}`);
  });
}

function undo() {
  if (turning || !past.length) return;
  const { card, rated } = past.pop();
  hand.unshift(card);
  if (rated) {
    count--;
    send(() => api("DELETE", ratingUrl(card)));
  }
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
addEventListener("beforeunload", (event) => unsent && event.preventDefault());
showWhetherBusy();
form.focus({ preventScroll: true });
