// Every form that posts. It leaves the page only once the site is known to be in reach and the login to hold.

import { currentLogin, member, words } from "./api.js";
import { readyToLeave } from "./unsent.js";

const DOUBLE_TAP = 500; // ms
const UNDER_WAY = 10_000; // ms. A form that leads to a download never leaves its page.
const NEVER_KEPT = ["password", "file", "hidden", "submit", "button", "fieldset"];

const here = () => location.pathname + location.search;
const actionOf = (form) => new URL(form.getAttribute("action") ?? "", location).pathname;
const fieldsOf = (form) => [...form.elements].filter(({ name, type }) => name && !NEVER_KEPT.includes(type));
const isTicked = ({ type }) => type === "checkbox" || type === "radio";

const trouble = Object.assign(document.createElement("p"), { className: "note error" });
trouble.setAttribute("role", "alert");
let underWay = null; // the form
let released;
let checked = false;

function complain(place, message) {
  trouble.textContent = message;
  place.append(trouble);
  trouble.scrollIntoView({ block: "nearest" });
}

function hold(form) {
  clearTimeout(released);
  underWay?.removeAttribute("aria-busy");
  underWay = form;
  form?.setAttribute("aria-busy", "true");
}

/** Ignore taps for a moment: the second of a double tap would land on whatever has just taken the button's place. */
export function settle() {
  document.documentElement.classList.add("settling");
  setTimeout(() => document.documentElement.classList.remove("settling"), DOUBLE_TAP);
}

function logInAndReturn(form) {
  const fields = fieldsOf(form).filter((field) => !isTicked(field) || field.checked);
  const values = fields.map(({ name, value }) => [name, value]);
  sessionStorage.typed = JSON.stringify({ member, page: here(), action: actionOf(form), values });
  location.assign(`${words.login}?${new URLSearchParams({ next: here() })}`);
}

function putBackWhatWasTyped() {
  const typed = JSON.parse(sessionStorage.typed);
  if (typed.member === member && typed.page !== here()) return;
  delete sessionStorage.typed;
  if (typed.member !== member) return;
  const form = [...document.forms].find((form) => form.method === "post" && actionOf(form) === typed.action);
  for (const field of form ? fieldsOf(form) : []) {
    const values = typed.values.filter(([name]) => name === field.name).map(([, value]) => value);
    if (isTicked(field)) field.checked = values.includes(field.value);
    else field.value = values[0] ?? "";
  }
  complain(form ?? document.querySelector("main"), form ? words.sendAgain : words.tooLate);
}

async function send(form, submitter) {
  const login = await currentLogin();
  const action = actionOf(form);
  if (member && login.member !== member) {
    if (login.member) throw new Error(words.somebodyElse);
    if (action !== words.logout) return logInAndReturn(form);
  }
  if ([words.logout, words.erase].includes(action) && member && !(await readyToLeave())) return hold(null);
  if (form.elements.csrfmiddlewaretoken) form.elements.csrfmiddlewaretoken.value = login.csrf;
  sessionStorage.justSent = "yes";
  released = setTimeout(() => hold(null), UNDER_WAY);
  checked = true;
  form.requestSubmit(submitter);
  checked = false;
}

function fail(form, message) {
  hold(null);
  complain(form, message);
}

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (checked || event.defaultPrevented || form.method !== "post") return;
  event.preventDefault();
  if (form === underWay) return;
  hold(form);
  trouble.remove();
  send(form, submitter).catch((error) => fail(form, error.message));
});
addEventListener("pageshow", (event) => event.persisted && hold(null));
// The service worker says so when the link is lost between the check and the post.
navigator.serviceWorker?.addEventListener("message", ({ data }) => {
  if (data === "unreachable" && underWay) fail(underWay, words.offline);
});

if (sessionStorage.justSent) settle();
delete sessionStorage.justSent;
if (member && sessionStorage.typed) putBackWhatWasTyped();
