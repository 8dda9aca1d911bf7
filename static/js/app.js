// Installs the service worker, and carries a member's pushes over to their new login.

const { worker, member } = document.querySelector("#app").dataset;

navigator.serviceWorker?.register(worker).catch(() => {}); // the site works without it

if (!member) {
  delete sessionStorage.pushRenewed;
} else if (localStorage.pushFor === member && !sessionStorage.pushRenewed) {
  import("./push.js")
    .then((push) => push.renew())
    .then(() => (sessionStorage.pushRenewed = "yes"), () => {}); // the next page tries again
}
