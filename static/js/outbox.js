// What a member has done and the server has not yet accepted. It outlives the tab, and any page sends it.
//
// Each entry has a key of its own in localStorage, KIND:MEMBER:SUBJECT:out:ID, so that two tabs never
// overwrite each other's, and a page sees only those of its own member.

import { api, member, sleep } from "./api.js";

const LONGEST_PAUSE = 5_000;

// The request for each kind. Each must be safe to repeat, as its answer may be lost.
const REQUESTS = {
  chat: ({ subject, id, text, prompt }) => ["POST", `/api/v1/chats/${subject}/messages/`, { id, text, prompt }],
  rating: ({ subject, value }) => [value ? "PUT" : "DELETE", `/api/v1/cards/${subject}/rating/`, { value }],
};

// What the open page may change: which entries it sends by other means, and how the rest are sent.
export const page = { sendsItself: () => false, send: (entry, request) => api(...request) };
export const changes = new EventTarget();
export let heldUp = true; // false while entries leave as fast as they come

const changed = () => changes.dispatchEvent(new Event("change"));
export const keysOf = (owner) => Object.keys(localStorage).filter((key) => key.split(":")[1] === owner);

/** Oldest first. One that the server will never accept has `refused`, the reason. */
export function entries(owner = member) {
  return keysOf(owner)
    .flatMap((key) => {
      const [kind, , subject, box] = key.split(":");
      const stored = box === "out" && JSON.parse(localStorage.getItem(key));
      return stored ? [{ ...stored, key, kind, subject }] : [];
    })
    .sort((one, other) => one.sent_at - other.sent_at);
}

export const waiting = () => entries().filter(({ refused }) => !refused);

export function add(kind, subject, fields) {
  // Not randomUUID, which a site on plain HTTP does not have.
  const id = [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte, at) => ([4, 6, 8, 10].includes(at) ? "-" : "") + byte.toString(16).padStart(2, "0"))
    .join("");
  const sent_at = Math.max(Date.now(), (entries().at(-1)?.sent_at ?? 0) + 1);
  localStorage.setItem(`${kind}:${member}:${subject}:out:${id}`, JSON.stringify({ id, sent_at, ...fields }));
  changed();
  keepSending();
}

export function remove(key) {
  localStorage.removeItem(key);
  changed();
}

const next = () => waiting().find((entry) => !page.sendsItself(entry));

async function sendInOrder() {
  for (let entry; (entry = next()); ) {
    try {
      await page.send(entry, REQUESTS[entry.kind](entry));
      remove(entry.key);
    } catch (error) {
      if (error.passing || error.loggedOut) throw error;
      localStorage.setItem(entry.key, JSON.stringify({ ...entry, refused: error.message }));
      changes.dispatchEvent(new Event("refused"));
    }
  }
}

/** Try once to send all that waits. Tabs take turns, so that an undo never overtakes its rating. */
export async function flush() {
  try {
    await (isSecureContext ? navigator.locks.request("outbox", sendInOrder) : sendInOrder());
    heldUp = false;
  } catch {
    heldUp = true;
  }
  changed();
}

let sending = false;

export async function keepSending() {
  if (sending) return;
  sending = true;
  for (let pause = 500; next(); pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    await flush();
    if (heldUp) await sleep(pause);
  }
  sending = heldUp = false;
}
