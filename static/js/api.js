// Calls to the site's own API, as the member who is logged in.

export class ApiError extends Error {
  constructor(status, errors = []) {
    super(errors[0]?.message ?? document.body.dataset[status ? "failed" : "offline"]);
    this.status = status; // 0 when the server could not be reached
    this.code = errors[0]?.code;
  }
}

export const csrfToken = () => document.body.dataset.csrf;

export async function api(method, url, body) {
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: body && JSON.stringify(body),
  }).catch(() => Promise.reject(new ApiError(0)));
  const data = await response.json().catch(() => null);
  if (!response.ok) throw new ApiError(response.status, data?.errors);
  return data;
}

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
