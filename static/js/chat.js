// One chat. The server's numbers give the order, and a message's own id makes it safe to send twice.

import { api } from "./api.js";
import { takeAnswering } from "./chat-answering.js";
import { compose } from "./chat-composer.js";
import { Link } from "./chat-link.js";
import { Store } from "./chat-store.js";
import { showSwap } from "./chat-swap.js";
import { Thread } from "./chat-thread.js";

const TYPING_EVERY = 3_000;
const TYPING_LASTS = 5_000;
const AWAY_AFTER = 1_000;

const $ = (selector) => document.querySelector(selector);
const page = $("#chat").dataset;
const start = JSON.parse($("#start").textContent);
const title = document.title;
const store = new Store(page.store);
const thread = new Thread(start.messages, start.state.newest);

let { state } = start;
let caughtUp = false;
let inFlight = null;
let reportedRead = 0;
let seekingNew = false; // until the page stands at "New", nothing counts as read
let typedAt = -Infinity;
let loading = false;
let typingTimer, readTimer;

// Drawing

function draw({ arriving = false } = {}) {
  const { waiting } = store;
  thread.steadily(() => {
    thread.draw({ waiting, partnerRead: state.partner_read, arriving });
    $("#earlier").hidden = thread.oldest === 1;
    $("#beginning").hidden = thread.oldest > 1;
    $("#openers").hidden = thread.newest + waiting.length > 0;
  });
  noteReading();
}

function showTyping(isTyping) {
  clearTimeout(typingTimer);
  thread.steadily(() => document.body.classList.toggle("is-typing", isTyping));
  if (isTyping) typingTimer = setTimeout(() => showTyping(false), TYPING_LASTS);
}

function announce(text) {
  const line = Object.assign(document.createElement("p"), { textContent: `${page.name}: ${text}` });
  $("#announcer").append(line);
  setTimeout(() => line.remove(), 5_000);
}

// Reading

const unread = () => thread.stored.filter(({ mine, number }) => !mine && number > state.read);

function noteReading() {
  const count = unread().length;
  document.title = count && document.hidden ? `(${count}) ${title}` : title;
  $("#latest").hidden = thread.atEnd;
  Object.assign($("#latest .count"), { hidden: !count, textContent: count });
  // A burst of messages is reported once.
  if (count) readTimer ??= setTimeout(reportRead, 150);
}

function reportRead() {
  readTimer = null;
  if (!caughtUp || document.hidden || seekingNew || reportedRead >= thread.reached) return;
  reportedRead = thread.reached;
  link.send({ type: "read", number: reportedRead });
}

function markNew(number) {
  thread.firstNew = number;
  seekingNew = true;
}

// Brings "New" into view, through as many pages of history as it takes.
function seekNew() {
  if (!seekingNew || document.hidden) return;
  if (thread.oldest > thread.firstNew) return loadEarlier();
  thread.toFirstNew();
  seekingNew = false;
  noteReading();
}

function skipToEnd() {
  seekingNew = false;
  thread.toEnd();
}

async function loadEarlier() {
  if (loading || thread.oldest === 1) return;
  loading = true;
  const older = await api("GET", `${page.history}?before=${thread.oldest}`).catch(() => null);
  loading = false;
  if (!older) return; // the button stays, for another try
  thread.stored.unshift(...older.results.reverse());
  draw();
  seekNew();
  watchTop();
}

const nearTop = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && loadEarlier(), {
  root: $("#thread"),
  rootMargin: "400px",
});

// Observing anew reports at once, in case the top is still in sight.
function watchTop() {
  nearTop.disconnect();
  nearTop.observe($("#earlier"));
}

// Sending: one message at a time, so that none overtakes another.

function sendNext() {
  const [next] = store.waiting;
  if (!caughtUp || !next || inFlight === next.id) return;
  inFlight = next.id;
  link.send({ type: "send", id: next.id, text: next.text, prompt: next.prompt }, { expectsAnswer: true });
}

const composer = compose({
  store,
  onSend(text) {
    store.add(text, takeAnswering());
    typedAt = -Infinity;
    skipToEnd();
    draw({ arriving: true });
    sendNext();
  },
  onType() {
    if (performance.now() - typedAt > TYPING_EVERY && link.send({ type: "typing" })) typedAt = performance.now();
  },
});

// What the server says

const on = {
  message(message) {
    // What arrives behind the reader's back may be more than a screenful.
    if (!message.mine && (document.hidden || !caughtUp) && thread.atEnd && !seekingNew) markNew(message.number);
    thread.stored.push(message);
    thread.newest = message.number;
    if (message.mine) {
      store.remove(message.id);
    } else {
      showTyping(false);
      announce(message.text);
    }
    draw({ arriving: true });
    sendNext();
  },
  sent({ id }) {
    store.remove(id);
    draw();
    sendNext();
  },
  refused({ id, errors }) {
    const { waiting } = store;
    if (!waiting.some((message) => message.id === id)) return;
    // Those behind it go back too, or they would arrive before it.
    composer.putBack(waiting.map(({ text }) => text), errors[0].message);
    for (const message of waiting) store.remove(message.id);
    draw();
  },
  state(newer) {
    if (newer.newest < thread.newest) return location.reload(); // the site was restored from a backup
    state = newer;
    caughtUp = true;
    document.body.classList.remove("is-away");
    showSwap(state);
    draw();
    seekNew();
    sendNext();
  },
  typing: () => showTyping(true),
};

function onDrop() {
  [caughtUp, inFlight, reportedRead] = [false, null, 0];
  showTyping(false);
  // A link that is back at once is not worth a word.
  setTimeout(() => document.body.classList.toggle("is-away", !caughtUp), AWAY_AFTER);
}

// iOS lays its keyboard over the page, where others shorten the page.
function fitKeyboard() {
  const { height, offsetTop, scale } = visualViewport;
  const covered = scale === 1 && height < document.documentElement.clientHeight - 1;
  document.body.style.setProperty("--height", covered ? `${height}px` : "");
  document.body.style.setProperty("--top", covered ? `${offsetTop}px` : "");
}

if (start.first_unread) markNew(start.first_unread);
showSwap(state);
draw();
seekNew();
watchTop();

const link = new Link({
  path: () => `${page.socket}?after=${thread.newest}`,
  onFrame: (frame) => on[frame.type]?.(frame),
  onDrop,
  onEnd: () => (store.draft = ""), // the next page shows any message that was still waiting
});

$("#open-options").addEventListener("click", () => $("#options").showModal());
$("#options").addEventListener("click", () => $("#options").close()); // on a choice, or on the backdrop
$("#earlier").addEventListener("click", loadEarlier);
$("#latest").addEventListener("click", () => {
  $("#thread").focus();
  skipToEnd();
});
$("#thread").addEventListener("scroll", noteReading);
document.addEventListener("visibilitychange", () => {
  seekNew();
  noteReading();
});
addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(store.outbox)) return;
  draw({ arriving: true });
  sendNext();
});
visualViewport.addEventListener("resize", fitKeyboard);
visualViewport.addEventListener("scroll", fitKeyboard);
