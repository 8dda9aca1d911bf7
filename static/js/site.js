// What every page does: say when the connection is gone, forget drafts, and send a form only once.

const banner = document.querySelector("#offline");
const showConnection = () => (banner.hidden = navigator.onLine);
addEventListener("online", showConnection);
addEventListener("offline", showConnection);
showConnection();

// Drafts and unsent messages must not outlive a login on a shared computer.
if ("loggedOut" in document.body.dataset) {
  Object.keys(localStorage).filter((key) => key.startsWith("chat:")).forEach((key) => localStorage.removeItem(key));
}

const DOUBLE_TAP = 1500; // milliseconds
const sentAt = new WeakMap();
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - sentAt.get(event.target) < DOUBLE_TAP) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
