// Saves each choice as it is made, and turns pushes on and off for this device.

import { api, ApiError } from "./api.js";
import { settle } from "./forms.js";
import { isSupported, renew, turnOff, turnOn } from "./push.js";

const form = document.querySelector("#choices");
const problem = form.querySelector("[role=alert]");

form.querySelector("button").hidden = true;
form.addEventListener("change", async ({ target: box }) => {
  const wanted = box.checked;
  try {
    await api("PATCH", form.dataset.url, { [box.name]: { [box.value]: wanted } });
    problem.hidden = true;
  } catch (error) {
    box.checked = !wanted;
    problem.textContent = error.message;
    problem.hidden = false;
  }
});

const card = document.querySelector("#device");
const status = card.querySelector("[role=status]");
const button = card.querySelector("button");
let state;

function show(next, trouble) {
  state = next;
  status.textContent = trouble ?? card.dataset[state];
  button.hidden = state !== "on" && state !== "off";
  button.textContent = button.dataset[state] ?? "";
}

const whileOff = () => (Notification.permission === "denied" ? "blocked" : "off");

button.addEventListener("click", async () => {
  settle();
  try {
    if (state === "on") {
      await turnOff();
      show("off");
    } else if ((await Notification.requestPermission()) === "granted") {
      await turnOn(card.dataset.key);
      show("on");
    } else {
      show(whileOff());
    }
  } catch (error) {
    show(state, error instanceof ApiError ? error.message : card.dataset.failed);
  }
});

try {
  if (isSupported) show((await renew()) ? "on" : whileOff());
  else show("unsupported");
} catch (error) {
  // Without the site's answer nobody knows. A browser that could not subscribe gets no pushes.
  show("off", card.dataset[error instanceof ApiError ? "unknown" : "failed"]);
}
