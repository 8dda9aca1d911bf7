// A socket that keeps itself connected, and notices when its link has died without a word.

import { member } from "./api.js";

const HEARTBEAT = 25_000;
const PATIENCE = 8_000;
const LONGEST_PAUSE = 10_000;
const [LOGGED_OUT, NOT_FOUND, ENDED] = [4401, 4404, 4410];

export class Link {
  #socket = null;
  #failures = 0;
  #deadline;
  #next;

  // `path` is asked anew for every connection, since it carries the cursor.
  constructor({ path, onFrame, onDrop, onEnd }) {
    Object.assign(this, { path, onFrame, onDrop, onEnd });
    addEventListener("online", () => this.#probe());
    addEventListener("offline", () => this.#drop());
    addEventListener("pageshow", (event) => event.persisted && this.#probe());
    document.addEventListener("visibilitychange", () => document.hidden || this.#probe());
    this.#connect();
  }

  send(frame, { expectsAnswer = false } = {}) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(frame));
    if (expectsAnswer) this.#expect();
    return true;
  }

  #connect() {
    const url = new URL(this.path(), location.origin.replace("http", "ws"));
    url.searchParams.set("member", member);
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
    this.#socket.onclose = ({ code }) => {
      this.#drop();
      if (code === ENDED) this.onEnd?.();
      // The page that the server now gives says what has happened.
      if ([LOGGED_OUT, NOT_FOUND, ENDED].includes(code)) location.reload();
    };
    // A server that is slow because everyone came back at once should be given longer each time.
    this.#expect(PATIENCE * (1 + Math.min(this.#failures, 3)));
    this.#probeIn(HEARTBEAT);
  }

  #hear(frame) {
    clearTimeout(this.#deadline);
    this.#deadline = null;
    if (frame.type === "pong" || frame.type === "sent") this.#failures = 0;
    this.onFrame(frame);
  }

  #expect(patience = PATIENCE) {
    this.#deadline ??= setTimeout(() => this.#drop(), patience);
  }

  #probe() {
    if (!this.#socket) return this.#connect();
    this.send({ type: "ping" }, { expectsAnswer: true });
    this.#probeIn(HEARTBEAT);
  }

  #probeIn(milliseconds) {
    clearTimeout(this.#next);
    this.#next = setTimeout(() => this.#probe(), milliseconds);
  }

  #drop() {
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    clearTimeout(this.#deadline);
    this.#socket = this.#deadline = null;
    this.onDrop?.();
    const pause = Math.min(LONGEST_PAUSE, 400 * 2 ** this.#failures++);
    this.#probeIn(pause * (0.5 + Math.random() / 2));
  }
}
