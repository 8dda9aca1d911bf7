// This browser's push subscription. The site forgets it at logout; the browser remembers who asked for it.

import { api } from "./api.js";

const { push: url, member } = document.querySelector("#app").dataset;

export const isSupported = "serviceWorker" in navigator && "PushManager" in window;

const manager = async () => (await navigator.serviceWorker.ready).pushManager;

// One left by another member, made for an earlier key or dropped by its service is of no use.
async function subscribeAfresh(key) {
  await (await (await manager()).getSubscription())?.unsubscribe();
  return (await manager()).subscribe({ userVisibleOnly: true, applicationServerKey: key });
}

function isFor(key, subscription) {
  const bytes = new Uint8Array(subscription.options.applicationServerKey);
  return String.fromCharCode(...bytes) === atob(key.replaceAll("-", "+").replaceAll("_", "/"));
}

export async function turnOn(key) {
  await api("PUT", url, await subscribeAfresh(key));
  localStorage.pushFor = member;
}

export async function turnOff() {
  await api("DELETE", url);
  delete localStorage.pushFor;
  await (await (await manager()).getSubscription())?.unsubscribe();
}

async function mend() {
  if (localStorage.pushFor !== member || Notification.permission !== "granted") return false;
  const { public_key: key, subscribed } = await api("GET", url);
  const held = await (await manager()).getSubscription();
  await api("PUT", url, subscribed && held && isFor(key, held) ? held : await subscribeAfresh(key));
  return true;
}

let mending;

// Whether pushes are on, after telling the site where to send them now. Once a page, and tabs take turns.
export const renew = () => (mending ??= navigator.locks.request("push", mend));
