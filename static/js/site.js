// What every page does: say when the connection is gone, and see that nothing sent is lost or doubled.

import "./errors.js";
import "./forms.js";

const banner = document.querySelector("#offline");
const showConnection = () => (banner.hidden = navigator.onLine);
addEventListener("online", showConnection);
addEventListener("offline", showConnection);
showConnection();
