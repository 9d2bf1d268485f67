// Requests to the server, which wait for the token and outlast a restart.

import { part } from "./elements.js";

const ROOT = new URL("..", import.meta.url);
const TOKEN_KEY = `qastack token ${ROOT.pathname}`;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;

/** The server's reason for not doing what it was asked. Asking again would not help. */
export class Refusal extends Error {}

/**
 * Gives the server's answer, or throws a Refusal. With a `body` it is a POST. A `query` leaves out its empty values.
 * It is sent again until the server answers it, so it must be safe to repeat.
 */
export async function request(path, { query = {}, body, signal } = {}) {
  const address = new URL(path, ROOT);
  address.search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  try {
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const token = sessionStorage.getItem(TOKEN_KEY);
      const { status, answer } = await sent(address, body, token, signal);
      signal?.throwIfAborted();
      if (status === 401) {
        // Another request may have got a new token meanwhile.
        if (token !== sessionStorage.getItem(TOKEN_KEY)) continue;
        report(address, token ? "The server refused that token." : "This server needs its token.");
        await anotherToken();
        report(address, null);
      } else if (!status || status >= 500) {
        const cause = status ? `The server failed: ${answer?.detail ?? `status ${status}.`}` : "The server cannot be reached.";
        report(address, `${cause} Trying again…`);
        await new Promise((resume) => setTimeout(resume, pause));
      } else if (status >= 400 || answer === undefined) {
        throw new Refusal(answer?.detail ?? `The server answered with status ${status}.`);
      } else {
        return answer;
      }
    }
  } finally {
    report(address, null);
  }
}

/** There is no status if the server was not reached, and no answer if it is not JSON, as a proxy's may not be. */
async function sent(address, body, token, signal) {
  const headers = { "Content-Type": "application/json" };
  // A header holds bytes, one to a character, and the server compares them with its token in UTF-8.
  if (token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
  let response;
  try {
    response = await fetch(address, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal });
    return { status: response.status, answer: await response.json() };
  } catch (error) {
    return error instanceof SyntaxError ? { status: response.status } : {};
  }
}

/** What holds up each request. One that succeeds must not hide another's trouble. */
const troubles = new Map();

function report(request, trouble) {
  troubles.delete(request);
  if (trouble) troubles.set(request, trouble);
  const latest = [...troubles.values()].at(-1) ?? "";
  // A screen reader would repeat a text that is written again.
  if (part("trouble").textContent !== latest) part("trouble").textContent = latest;
}

let tokenTyped;

/** All requests that lack the token wait for the same form. */
function anotherToken() {
  const form = part("unlock");
  if (!form.hidden) return tokenTyped;
  const focused = document.activeElement;
  form.hidden = false;
  part("token").focus();
  tokenTyped = new Promise((resume) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(TOKEN_KEY, part("token").value.trim());
      form.reset();
      form.hidden = true;
      focused.focus();
      resume();
    };
  });
  return tokenTyped;
}
