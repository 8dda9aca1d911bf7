// Calls to the site's own API, as the member whom this page was made for and never as another.

export const words = document.querySelector("#sending-words").dataset;
export const { member = null } = document.body.dataset;

const PATIENCE = 20_000; // ms, after which a silent link counts as none
const LOGGED_OUT = 401;
// These come with the API framework's words, which are meant for programmers.
const NOT_FOR_MEMBERS = ["permission_denied", "not_found", "parse_error"];

export class ApiError extends Error {
  constructor(status, errors = []) {
    const { code, message } = errors[0] ?? {};
    const ours = { 0: words.offline, [LOGGED_OUT]: words.loggedOut }[status];
    super(ours ?? (message && !NOT_FOR_MEMBERS.includes(code) ? message : words.failed));
    this.status = status; // 0 when the server could not be reached
    this.code = code;
    this.loggedOut = status === LOGGED_OUT;
    this.passing = [0, 429].includes(status) || status >= 500; // worth trying again as it is
  }
}

export const csrfToken = () => document.body.dataset.csrf;

async function call(method, url, body) {
  const unreachable = () => Promise.reject(new ApiError(0));
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE),
  }).catch(unreachable);
  if (!response.ok) throw new ApiError(response.status, (await response.json().catch(() => null))?.errors);
  return response.status === 204 ? null : response.json().catch(unreachable);
}

/** Who is logged in now, as `member`, and a `csrf` token that works for them. */
export const currentLogin = () => call("GET", words.currentLogin);

/** Run a request. Every login changes the CSRF token, so one from an older page is refused, and comes here. */
export async function asMember(request) {
  try {
    return await request();
  } catch (error) {
    if (![LOGGED_OUT, 403].includes(error.status)) throw error;
    const login = await currentLogin();
    if (login.member !== member) {
      document.querySelector("#logged-out").hidden = false;
      throw new ApiError(LOGGED_OUT);
    }
    document.body.dataset.csrf = login.csrf;
    return request();
  }
}

export const api = (method, url, body) => asMember(() => call(method, url, body));

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
