// Wait for the tracing to end. The server ends every job by its deadline, so this loop ends too.
// The job's page is drawn in place, so that the browser's copy of the photo need never leave its memory.

import { api, sleep } from "./api.js";

async function isUnderWay() {
  try {
    const { state } = await api("GET", document.querySelector("#job").dataset.api);
    return state === "waiting" || state === "tracing";
  } catch (error) {
    return error.status === 0 || error.status >= 500;
  }
}

async function drawPage() {
  const response = await fetch(location.href);
  if (!response.ok || response.redirected) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const main = document.querySelector("main");
  main.replaceChildren(...page.querySelector("main").children);
  main.focus();
  document.title = page.title;
}

function showOwnCopy(photo) {
  const picture = document.querySelector("#face-taken image");
  if (!picture) return;
  // A browser that cannot read the format shows the ring on a blank frame.
  picture.addEventListener("load", () => {
    picture.removeAttribute("visibility");
    document.querySelector("#own-copy").hidden = false;
  });
  picture.setAttribute("href", URL.createObjectURL(photo));
}

async function untilTraced() {
  // A long wait means a crowd, whose asking would take the processor from the tracing.
  for (let pause = 150; await isUnderWay(); pause = Math.min(pause * 1.3, 10_000)) await sleep(pause);
  await drawPage();
}

export async function followJob(photo) {
  try {
    await drawPage();
    if (document.querySelector("#job")) await untilTraced();
    showOwnCopy(photo);
  } catch {
    location.reload();
  }
}

if (document.querySelector("#job")) untilTraced().catch(() => location.reload());
