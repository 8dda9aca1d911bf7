// What every page does: say when the connection is gone.

const banner = document.querySelector("#offline");
const showConnection = () => (banner.hidden = navigator.onLine);
addEventListener("online", showConnection);
addEventListener("offline", showConnection);
showConnection();
