// Wait for the tracing to end. The server ends every job by its deadline, so this loop ends too.

import { api, sleep } from "./api.js";

async function isUnderWay() {
  try {
    const { state } = await api("GET", document.querySelector("#job").dataset.api);
    return state === "waiting" || state === "tracing";
  } catch (error) {
    return error.status === 0 || error.status >= 500;
  }
}

for (let pause = 150; await isUnderWay(); pause = Math.min(pause * 1.3, 2000)) await sleep(pause);
location.reload();
