// Draws the conversation: stored messages by number, then those still waiting to be sent.

const { lang } = document.documentElement;
const words = document.querySelector("#chat").dataset;
const list = document.querySelector("#messages");
const scroller = document.querySelector("#thread");
const template = document.querySelector("#message").content.firstElementChild;

// Times are in the profile's zone, as on the pages that the server draws, wherever the device is.
function format(locale, options) {
  try {
    return new Intl.DateTimeFormat(locale, { ...options, timeZone: words.timeZone });
  } catch {
    return new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC", timeZoneName: "short" }); // a zone newer than the browser
  }
}

const clock = format(lang, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const calendar = format(lang, { weekday: "long", day: "numeric", month: "long", year: "numeric" });
const digits = format("en", { day: "numeric", month: "numeric", year: "numeric" });
const DAY = 86_400_000;
const ABOVE_NEW = 48; // pixels of what came before
const ONE_BREATH = 5 * 60_000;
const FEW_EMOJI = /^(?:\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f]?(?:\u200d\p{Extended_Pictographic}\ufe0f?)*){1,3}$/u;

function dayNumber(moment) {
  const { year, month, day } = Object.fromEntries(digits.formatToParts(moment).map(({ type, value }) => [type, value]));
  return Date.UTC(year, month - 1, day) / DAY;
}

const dayOf = (moment) => [words.today, words.yesterday][dayNumber(new Date()) - dayNumber(moment)] ?? calendar.format(moment);
const keyOf = ({ mine, id }) => `${mine}:${id}`;

function newItem({ mine, text, quote }) {
  const item = template.cloneNode(true);
  item.classList.toggle("mine", mine);
  item.querySelector(".author").textContent = `${mine ? words.you : words.name}:`;
  item.querySelector(".text").textContent = text;
  item.querySelector(".text").classList.toggle("emoji", FEW_EMOJI.test(text));
  if (quote) {
    item.querySelector(".quote small").textContent = quote.prompt;
    item.querySelector(".quote q").textContent = quote.text;
  } else {
    item.querySelector(".quote").remove();
  }
  if (!mine) item.querySelector(".mark").remove();
  return item;
}

export class Thread {
  stored; // consecutive numbers, up to `newest`
  firstNew = null; // the number that is headed "New"
  #items = new Map();

  constructor(stored, newest) {
    Object.assign(this, { stored, newest });
  }

  get oldest() {
    return this.newest - this.stored.length + 1;
  }

  get atEnd() {
    return scroller.scrollTop > -40; // the scroller is reversed, so its end is 0
  }

  toEnd() {
    scroller.scrollTop = 0;
  }

  toFirstNew() {
    const top = (element) => element.getBoundingClientRect().top;
    scroller.scrollTop += top(list.querySelector(".first-new")) - top(scroller) - ABOVE_NEW;
  }

  // The number of the last message whose end the reader has reached.
  get reached() {
    if (this.atEnd) return this.newest;
    const { bottom } = scroller.getBoundingClientRect();
    const isReached = (message) => this.#items.get(keyOf(message))?.item.getBoundingClientRect().bottom <= bottom;
    return this.stored.findLast(isReached)?.number ?? 0;
  }

  // Runs `change`, and leaves a reader who has scrolled up looking at the same line.
  steadily(change) {
    const anchor = !this.atEnd && list.querySelector(".bubble");
    const top = anchor && anchor.getBoundingClientRect().top;
    change();
    if (anchor) scroller.scrollTop += anchor.getBoundingClientRect().top - top;
    else this.toEnd();
  }

  draw({ waiting, partnerRead, arriving }) {
    const rows = new Map();
    for (const message of [...this.stored, ...waiting]) {
      const key = keyOf(message);
      if (!rows.has(key)) rows.set(key, message);
    }
    for (const [key, { item }] of this.#items) {
      if (!rows.has(key) && this.#items.delete(key)) item.remove();
    }
    let previous;
    let place = list.firstElementChild;
    for (const [key, message] of rows) {
      const row = this.#items.get(key) ?? { item: newItem(message) };
      if (!this.#items.has(key) && arriving) row.item.classList.add("arriving");
      this.#items.set(key, row);
      const mark = !message.number ? "waiting" : message.number <= partnerRead ? "read" : "sent";
      const now = { message, previous, mark, isNew: message.number === this.firstNew };
      if (Object.keys(now).some((name) => row[name] !== now[name])) this.#dress(Object.assign(row, now));
      if (row.item === place) place = place.nextElementSibling;
      else list.insertBefore(row.item, place);
      previous = message;
    }
  }

  #dress({ item, message, previous, mark, isNew }) {
    const [at, before] = [message, previous].map((each) => each && new Date(each.sent_at));
    const day = !(before && dayNumber(before) === dayNumber(at)) && dayOf(at);
    const heading = [day, isNew && words.new].filter(Boolean).join(" · ");
    if (heading) item.dataset.heading = heading;
    else delete item.dataset.heading;
    item.classList.toggle("first-new", isNew);
    item.classList.toggle("follows", !heading && previous.mine === message.mine && at - before < ONE_BREATH);
    Object.assign(item.querySelector("time"), { dateTime: at.toISOString(), textContent: clock.format(at) });
    if (!message.mine) return;
    item.dataset.mark = mark;
    item.querySelector(".mark").setAttribute("aria-label", words[mark]);
  }
}
