// Keeps the list of chats current. The server draws it; the socket only says when.

import { sleep } from "./api.js";
import { Link } from "./chat-link.js";
import { redraw } from "./fresh.js";

let stale = false;
let drawing = false;

async function refresh() {
  stale = true;
  if (drawing) return;
  drawing = true;
  while (stale) {
    stale = false;
    await redraw().catch(() => (stale = true));
    await sleep(1000);
  }
  drawing = false;
}

new Link({ path: () => "/ws/chats/", onFrame: (frame) => frame.type === "inbox" && refresh() });
