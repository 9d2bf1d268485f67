// Building a page's parts. Users' text only ever becomes a text node.

const FIELDS_SHOWN = 6;
const LONGEST_SHOWN_VALUE = 60;
const LONGEST_OPENING = 200;

export const part = (id) => document.getElementById(id);

/** Children are nodes or texts. Empty ones are left out. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** Rounded down, so that nothing under a threshold looks as if it reached it. */
export const percent = (probability) => `${Math.floor(100 * probability)}%`;

/** Writes the page's line of status. */
export function say(text, { refused = false } = {}) {
  part("status").textContent = text;
  part("status").classList.toggle("refused", refused);
}

/** A question or any other post. Each part may be missing. A brief one folds its body away. */
export function post({ id, title, body, url, created, fields }, { brief = false } = {}) {
  const address = webAddress(url);
  const heading = title || (brief && opening(body));
  const link = (text) => element("a", { href: address, target: "_blank", rel: "noopener" }, text);
  const facts = [
    ["id", id],
    ["date", created?.slice(0, "YYYY-MM-DD".length)],
    ["link", address ? !heading && link(url) : url],
  ].filter(([, value]) => value);

  const all = Object.entries(fields ?? {});
  const shown = all.filter(([, value]) => String(value).length <= LONGEST_SHOWN_VALUE).slice(0, FIELDS_SHOWN);
  const folded = all.filter((field) => !shown.includes(field));
  // A long text scrolls, which the keyboard can do only where it can put the focus.
  const text = body && body !== heading && element("p", { className: "body", dir: "auto", tabIndex: 0 }, body);
  const rest = [brief && text, folded.length && factList(folded)].filter(Boolean);
  return element(
    "article",
    { className: "post" },
    heading && element("h3", { dir: "auto" }, address ? link(heading) : heading),
    factList([...facts, ...shown]),
    !brief && text,
    rest.length && element("details", {}, element("summary", {}, "More"), ...rest),
  );
}

function factList(facts) {
  return element("dl", {}, ...facts.map(fact));
}

/** The name sets the direction of reading, and <bdi> lets the value keep its own. */
function fact([name, value]) {
  const isolated = element("bdi", {}, value instanceof Node ? value : String(value));
  return element("div", { dir: "auto" }, element("dt", {}, name), element("dd", {}, isolated));
}

function opening(text = "") {
  const characters = [...text];
  return characters.length > LONGEST_OPENING ? `${characters.slice(0, LONGEST_OPENING).join("")}…` : text;
}

/** Any other kind of address, such as javascript:, must not become a link. */
function webAddress(url) {
  return /^https?:\/\//i.test(url ?? "") && URL.canParse(url) ? url : null;
}
