// Keeps the list of chats current. The server draws it; the socket only says when.

import { sleep } from "./api.js";
import { Link } from "./chat-link.js";

let stale = false;
let drawing = false;

async function redraw() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.querySelector("#inbox")) return;
  const focused = document.activeElement.closest("#inbox a")?.href;
  for (const id of ["#inbox", "#unread"]) {
    const [shown, fresh] = [document, page].map((root) => root.querySelector(id));
    if (!shown.isEqualNode(fresh)) shown.replaceWith(fresh);
  }
  [...document.querySelectorAll("#inbox a")].find((link) => link.href === focused)?.focus();
}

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
