{% load static %}// Shows pushes, and a page for when there is no connection. It stores no page of a member's.

const OFFLINE = "{% url 'offline' %}";
// Their names change with their content, and so make browsers install this worker afresh.
const FILES = [
  "{% static 'css/site.css' %}",
  "{% static 'css/notifications.css' %}",
  "{% static 'js/offline.js' %}",
  "{% static 'favicon.svg' %}",
];

async function store() {
  await caches.delete("offline");
  const cache = await caches.open("offline");
  await cache.addAll([OFFLINE, ...FILES].map((url) => new Request(url, { credentials: "omit" })));
  await skipWaiting();
}

async function openPage(url) {
  const [tab] = await clients.matchAll({ type: "window" });
  return tab ? (await tab.focus()).navigate(url) : clients.openWindow(url);
}

// An empty answer leaves the browser on the form, whose script then says what happened.
async function stayOnPage() {
  for (const tab of await clients.matchAll({ includeUncontrolled: true })) tab.postMessage("unreachable");
  return new Response(null, { status: 204 });
}

// The browser has replaced its subscription. Only a login that was getting pushes gets the new one.
async function followSubscription() {
  const url = "{% url 'api:push' %}";
  const { public_key: applicationServerKey, subscribed } = await (await fetch(url)).json();
  if (!subscribed) return;
  const subscription = await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { csrf } = await (await fetch("{% url 'current-login' %}")).json();
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrf };
  await fetch(url, { method: "PUT", headers, body: JSON.stringify(subscription) });
}

addEventListener("install", (event) => event.waitUntil(store()));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate" && request.method === "GET") {
    event.respondWith(fetch(request).catch(() => caches.match(OFFLINE, { ignoreVary: true })));
  } else if (request.mode === "navigate" && !new URL(request.url).pathname.startsWith("{% url 'admin:index' %}")) {
    event.respondWith(fetch(request).catch(stayOnPage));
  } else if (FILES.includes(new URL(request.url).pathname)) {
    event.respondWith(fetch(request).catch(() => caches.match(request, { ignoreVary: true })));
  }
});

addEventListener("push", (event) => {
  const { title, body, url, tag } = event.data.json();
  const pictures = { icon: "{% static 'app/icon-192.png' %}", badge: "{% static 'app/badge.png' %}" };
  event.waitUntil(registration.showNotification(title, { body, tag, renotify: true, data: url, ...pictures }));
});

addEventListener("pushsubscriptionchange", (event) => event.waitUntil(followSubscription()));

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data));
});
