// JSON calls to the server.

const TIMEOUT_MS = 15000;

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Read each time: signing in again changes the token. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

/** Resolves to `{ answer }`, or to `{ failure }`: "offline", "signed-out" or "gone". */
export async function post(address, body, options = {}) {
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": csrfToken(),
      },
      body: JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...options,
    });
    if (response.ok || response.status === 409) return { answer: await response.json() };
    if (response.status === 410) return { failure: "gone", isErased: true };
    if (response.status === 403 || response.type === "opaqueredirect")
      return { failure: "signed-out" };
    return { failure: [400, 404, 413].includes(response.status) ? "gone" : "offline" };
  } catch {
    return { failure: "offline" };
  }
}
