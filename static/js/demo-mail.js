// The demo shows the newest mail's code on the page that asks for it.

import { sleep } from "./api.js";

const note = document.querySelector("#demo-mail");
const shown = note.appendChild(document.createElement("h2"));
for (let tries = 0; tries < 20; tries++) {
  const page = new DOMParser().parseFromString(await (await fetch(note.dataset.url)).text(), "text/html");
  const newest = page.querySelector("article");
  shown.textContent = newest?.textContent.match(/\b[A-Z0-9]{4}-[A-Z0-9]{4}\b/)?.[0] ?? newest?.querySelector("h2").textContent;
  await sleep(300 + 100 * tries);
}
