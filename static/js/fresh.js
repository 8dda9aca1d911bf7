// Keeps the count of unread messages fresh, and the part of the page that is marked `data-fresh`.
// It asks and holds no socket, since a socket for every page would use up a member's allowance of them.

const EVERY = 20_000; // milliseconds

const part = (root = document) => root.querySelector("[data-fresh]");

// A CSRF token differs in every answer, and a countdown keeps its own time.
function gist(element) {
  const copy = element.cloneNode(true);
  copy.querySelectorAll("[name=csrfmiddlewaretoken], [role=timer]").forEach((each) => each.remove());
  return copy.outerHTML;
}

function swap(shown, fresh) {
  if (!shown || !fresh || gist(shown) === gist(fresh)) return;
  const focused = shown.contains(document.activeElement) && document.activeElement;
  shown.replaceWith(fresh);
  if (focused) [...fresh.querySelectorAll(focused.tagName)].find(({ href }) => href === focused.href)?.focus();
}

export async function redraw() {
  const badge = document.querySelector("#unread");
  const response = await fetch(part() ? location.href : badge.dataset.url, { redirect: "manual" });
  if (response.status >= 400) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // The login has ended, or the member is sent elsewhere. Other pages may hold typing, and stay.
  if (part() && !part(page)) return location.reload();
  swap(part(), part(page));
  swap(document.querySelector("#unread"), page.querySelector("#unread"));
}

const look = () => document.hidden || redraw().catch(() => {}); // the next look tries again

setInterval(look, EVERY);
addEventListener("online", look);
addEventListener("pageshow", (event) => event.persisted && look());
document.addEventListener("visibilitychange", look);
