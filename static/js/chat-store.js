// One chat's draft, and its part of the outbox. Both outlive the tab.

import * as outbox from "./outbox.js";

export class Store {
  constructor(prefix) {
    this.draftKey = `${prefix}draft`;
    this.outbox = `${prefix}out:`;
    this.match = prefix.split(":")[2];
    outbox.page.sendsItself = ({ key }) => key.startsWith(this.outbox); // over the chat's socket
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
    return outbox.waiting().filter(outbox.page.sendsItself);
  }

  // `answering` is the prompt's id and its quote, if the message answers one.
  add(text, answering) {
    outbox.add("chat", this.match, { text, mine: true, ...answering });
  }

  remove(id) {
    outbox.remove(this.outbox + id);
  }
}
