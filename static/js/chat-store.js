// The draft, and the messages that the server has not yet acknowledged. Both outlive the tab.

export class Store {
  constructor(prefix) {
    this.draftKey = `${prefix}draft`;
    // A key for each message, so that two tabs never overwrite each other's.
    this.outbox = `${prefix}out:`;
  }

  get draft() {
    return localStorage.getItem(this.draftKey) ?? "";
  }

  set draft(text) {
    if (text) localStorage.setItem(this.draftKey, text);
    else localStorage.removeItem(this.draftKey);
  }

  // Oldest first.
  get waiting() {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.outbox))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter(Boolean)
      .sort((one, other) => one.sent_at - other.sent_at);
  }

  add(text) {
    // Not randomUUID, which a site on plain HTTP does not have.
    const id = [...crypto.getRandomValues(new Uint8Array(16))]
      .map((byte, at) => ([4, 6, 8, 10].includes(at) ? "-" : "") + byte.toString(16).padStart(2, "0"))
      .join("");
    const sent_at = Math.max(Date.now(), (this.waiting.at(-1)?.sent_at ?? 0) + 1);
    localStorage.setItem(this.outbox + id, JSON.stringify({ id, text, sent_at, mine: true }));
  }

  remove(id) {
    localStorage.removeItem(this.outbox + id);
  }

  clear() {
    this.draft = "";
    for (const { id } of this.waiting) this.remove(id);
  }
}
