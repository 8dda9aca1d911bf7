// Installs the service worker, and keeps a member's pushes coming, also after a new login.

const { worker, member } = document.querySelector("#app").dataset;

const HOUR = 3_600_000;

navigator.serviceWorker?.register(worker).catch(() => {}); // the site works without it

if (!member) {
  delete sessionStorage.pushRenewed;
} else if (localStorage.pushFor === member && !(Date.now() - sessionStorage.pushRenewed < HOUR)) {
  import("./push.js")
    .then((push) => push.renew())
    .then(() => (sessionStorage.pushRenewed = Date.now()), () => {}); // the next page tries again
}
