// Draws the conversation: stored messages by number, then those still waiting to be sent.

const { lang } = document.documentElement;
const words = document.querySelector("#chat").dataset;
const list = document.querySelector("#messages");
const scroller = document.querySelector("#thread");
const template = document.querySelector("#message").content.firstElementChild;

const clock = new Intl.DateTimeFormat(lang, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(lang, { dateStyle: "full" });
const ONE_BREATH = 5 * 60_000;
const FEW_EMOJI = /^(?:\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f]?(?:\u200d\p{Extended_Pictographic}\ufe0f?)*){1,3}$/u;

function dayOf(moment) {
  const yesterday = new Date();
  yesterday.setDate(yesterday.getDate() - 1);
  if (moment.toDateString() === new Date().toDateString()) return words.today;
  return moment.toDateString() === yesterday.toDateString() ? words.yesterday : calendar.format(moment);
}

function newItem({ mine, text }) {
  const item = template.cloneNode(true);
  item.classList.toggle("mine", mine);
  item.querySelector(".author").textContent = `${mine ? words.you : words.name}:`;
  item.querySelector(".text").textContent = text;
  item.querySelector(".text").classList.toggle("emoji", FEW_EMOJI.test(text));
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
      const key = `${message.mine}:${message.id}`;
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
      if (row.message !== message || row.previous !== previous || row.mark !== mark) {
        this.#dress(Object.assign(row, { message, previous, mark }));
      }
      if (row.item === place) place = place.nextElementSibling;
      else list.insertBefore(row.item, place);
      previous = message;
    }
  }

  #dress({ item, message, previous, mark }) {
    const [at, before] = [message, previous].map((each) => each && new Date(each.sent_at));
    const isNew = message.number === this.firstNew;
    const day = at.toDateString() !== before?.toDateString() && dayOf(at);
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
