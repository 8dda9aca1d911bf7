// What every page does: say when the connection is gone, and send a form once however often it is tapped.

const banner = document.querySelector("#offline");
const showConnection = () => (banner.hidden = navigator.onLine);
addEventListener("online", showConnection);
addEventListener("offline", showConnection);
showConnection();

const DOUBLE_TAP = 1500; // milliseconds
const sentAt = new WeakMap();
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - sentAt.get(event.target) < DOUBLE_TAP) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
