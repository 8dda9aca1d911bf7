// Hands the page's passkey form to allauth's script, which talks to the browser.
const step = document.querySelector("[data-passkey-step]").dataset.passkeyStep;
const ids = { [step]: "passkey", credential: "id_credential", passwordless: "passwordless", data: "passkey-options" };
window.allauth.webauthn.forms[`${step}Form`]({ ids });

document.addEventListener("allauth.error", (event) => {
  event.preventDefault();
  document.getElementById("passkey-failed").hidden = false;
});
// Enter in the name field would send the form before there is a passkey.
document.getElementById("passkey").addEventListener("click", (event) => event.preventDefault());
