// This browser's push subscription. The site forgets it at logout; the browser remembers who asked for it.

import { api } from "./api.js";

const { push: url, member } = document.querySelector("#app").dataset;

export const isSupported = "serviceWorker" in navigator && "PushManager" in window;

const manager = async () => (await navigator.serviceWorker.ready).pushManager;

export async function turnOn(key) {
  // One left by another member, or made for an earlier key, is of no use.
  await (await (await manager()).getSubscription())?.unsubscribe();
  await api("PUT", url, await (await manager()).subscribe({ userVisibleOnly: true, applicationServerKey: key }));
  localStorage.pushFor = member;
}

export async function turnOff() {
  await api("DELETE", url);
  delete localStorage.pushFor;
  await (await (await manager()).getSubscription())?.unsubscribe();
}

// Whether pushes are on, after telling the site where to send them now.
export async function renew() {
  const subscription = localStorage.pushFor === member && (await (await manager()).getSubscription());
  if (subscription) await api("PUT", url, subscription);
  return Boolean(subscription);
}
