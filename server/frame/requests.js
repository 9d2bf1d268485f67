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
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const token = sessionStorage.getItem(TOKEN_KEY);
    const { status, answer } = await sent(address, body, token, signal);
    signal?.throwIfAborted();
    if (status === 401) {
      if (token === sessionStorage.getItem(TOKEN_KEY)) await anotherToken(token);
    } else if (!status || status >= 500) {
      const cause = answer?.detail ? `The server failed: ${answer.detail}` : "The server cannot be reached.";
      report(`${cause} Trying again…`);
      await new Promise((resume) => setTimeout(resume, pause));
    } else {
      report("");
      if (status >= 400 || answer === undefined) throw new Refusal(answer?.detail ?? `The server answered ${status}.`);
      return answer;
    }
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

function report(trouble) {
  // A screen reader would repeat a text that is written again.
  if (part("trouble").textContent !== trouble && part("unlock").hidden) part("trouble").textContent = trouble;
}

let tokenTyped;

/** All requests that lack the token wait for the same form. */
function anotherToken(refused) {
  const form = part("unlock");
  if (!form.hidden) return tokenTyped;
  report(refused ? "The server refused that token." : "This server needs its token.");
  const focused = document.activeElement;
  form.hidden = false;
  part("token").focus();
  tokenTyped = new Promise((resume) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(TOKEN_KEY, part("token").value.trim());
      form.reset();
      form.hidden = true;
      report("");
      focused.focus();
      resume();
    };
  });
  return tokenTyped;
}
