import { element, part, percent, post, say } from "../frame/elements.js";
import { Refusal, request } from "../frame/requests.js";

const [LIKELY, RELATED, MOST] = ["likely", "related", "most"].map((name) => Number(part("results").dataset[name]));
const FIRST_TOP = 10;
const TYPING_PAUSE_MS = 80;
// The last matches fade for this long before they go. Removing them at each keystroke would flicker.
const FADING_MS = 400;
const STORAGE_KEY = `qastack search ${location.pathname}`;

/** The body of the request. It is kept for the tab, so that Back and Reload show the same matches. */
const asked = JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? { q: "", body: "", before: "", where: {}, top: FIRST_TOP };
const boxes = { q: part("question"), body: part("body"), before: part("before") };
let latest, typing, fading;

const filterCount = () => Object.keys(asked.where).length + Boolean(asked.before);

function ask(changes) {
  Object.assign(asked, { top: FIRST_TOP }, changes);
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(asked));
  part("filters").firstElementChild.textContent = filterCount() ? `Filters: ${filterCount()} set` : "Filters";
  // An earlier request must not answer after a later one.
  latest?.abort();
  clearTimeout(typing);
  if (!asked.q.trim() && !asked.body.trim()) return show("");
  say("Searching…");
  part("results").ariaBusy = "true";
  fading ??= setTimeout(() => list([], []), FADING_MS);
  typing = setTimeout(search, TYPING_PAUSE_MS);
}

async function search() {
  latest = new AbortController();
  try {
    showMatches(await request("search", { body: { ...asked }, signal: latest.signal }));
  } catch (error) {
    if (error instanceof Refusal) show(error.message, { refused: true });
    else if (error.name !== "AbortError") throw error;
  }
}

function showMatches(matches) {
  if (!matches.length) {
    const cause = filterCount() ? "none passes the filters" : "the index is empty";
    return show(`There is no question to compare with: ${cause}.`);
  }
  const likely = matches.filter(({ probability }) => probability >= LIKELY);
  const related = matches.filter(({ probability }) => RELATED <= probability && probability < LIKELY);
  const isCut = likely.length + related.length === asked.top;
  const counts = [counted(likely.length, "likely duplicate", isCut && !related.length)];
  if (related.length) counts.push(counted(related.length, "related question", isCut));
  show(counts.join(" "), { likely, related });
  part("more").hidden = !isCut || asked.top === MOST;
  // The button that had the focus is gone, so the keyboard goes on from the first new match.
  if (document.activeElement === part("results")) part("results").querySelectorAll("li")[FIRST_TOP]?.focus();
}

function counted(count, noun, mayBeMore) {
  return `${mayBeMore ? "At least " : ""}${count || "No"} ${noun}${count > 1 ? "s" : ""}.`;
}

function show(status, { likely = [], related = [], refused = false } = {}) {
  clearTimeout(fading);
  fading = null;
  say(status, { refused });
  list(likely, related);
  part("results").ariaBusy = "false";
}

function list(likely, related) {
  for (const [id, matches] of Object.entries({ likely, related })) {
    part(id).replaceChildren(...matches.map(row));
    part(id).parentElement.hidden = !matches.length;
  }
  part("more").hidden = true;
}

function row(match) {
  const shown = post({ ...match, title: match.question }, { brief: true });
  return element("li", { tabIndex: -1 }, element("b", {}, percent(match.probability)), shown);
}

function menu([name, counts]) {
  const values = Object.keys(counts).sort(new Intl.Collator(undefined, { numeric: true }).compare);
  const options = values.map((value) => new Option(value, value, false, asked.where[name] === value));
  const select = element("select", {}, new Option("any", ""), ...options);
  select.onchange = () => {
    const conditions = Object.entries({ ...asked.where, [name]: select.value });
    ask({ where: Object.fromEntries(conditions.filter(([, value]) => value)) });
  };
  return element("label", {}, element("bdi", {}, name), select);
}

for (const [name, box] of Object.entries(boxes)) {
  box.value = asked[name];
  box.oninput = () => ask({ [name]: box.value });
}
part("clear").onclick = () => {
  for (const control of part("menus").querySelectorAll("input, select")) control.value = "";
  ask({ where: {}, before: "" });
};
part("more").onclick = () => {
  part("results").focus({ preventScroll: true });
  ask({ top: MOST });
};
part("with-body").open = Boolean(asked.body);
part("filters").open = filterCount() > 0;
ask({ top: asked.top });
part("menus").append(...Object.entries(await request("fields")).map(menu));
