// A queue of items that a person decides one at a time. docs/pages.md says how a job describes its own.

import { element, part, post, say } from "./elements.js";
import { Refusal } from "./requests.js";

// More are fetched while this many still wait, so that the person seldom waits for the server.
const FEW_ITEMS = 3;
const SKIP = { key: "s", label: "Skip" };
const UNDO = { key: "u", label: "Undo" };

/**
 * @param verdicts  a list of { key, label, value }. The keys S and U are taken.
 * @param load      (after) => { items, next }. `after` is null at first and then the last `next`, which is null at the end.
 * @param show      (item) => { note, posts }. Each post has a `caption`, and the parts that `post` takes.
 * @param store     (item, value) => a request. The value null takes the verdict back.
 */
export function reviewQueue(description) {
  new Queue(description).start();
}

class Queue {
  /** The first is on show. */
  waiting = [];
  /** Each { item, choice } so far, the latest last. */
  decided = [];
  next = null;
  isLoading = false;
  isStoring = false;
  loadFailure = "";

  constructor(description) {
    this.job = description;
    this.buttons = new Map([...description.verdicts, SKIP, UNDO].map((choice) => [choice, this.button(choice)]));
    document.querySelector("main").append(
      element("div", { className: "buttons" }, ...this.buttons.values()),
      element("p", { id: "status", className: "soft", role: "status" }),
      element("div", { ariaLive: "polite" }, element("p", { id: "note" }), element("div", { id: "item" })),
      element("button", { id: "again", onclick: () => this.start() }, "Look again"),
    );
    addEventListener("keydown", (event) => this.pressed(event));
    addEventListener("beforeunload", (event) => this.isStoring && event.preventDefault());
  }

  start() {
    // The skipped items are about to come back by themselves.
    this.decided = this.decided.filter(({ choice }) => choice !== SKIP);
    this.next = null;
    this.load();
  }

  async load() {
    this.isLoading = true;
    this.loadFailure = "";
    try {
      do {
        this.draw();
        const { items, next } = await this.job.load(this.next);
        this.waiting.push(...items);
        this.next = next ?? null;
      } while (this.needsMore());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.loadFailure = `The queue cannot be read. ${error.message}`;
    } finally {
      this.isLoading = false;
      this.draw();
    }
  }

  needsMore() {
    return this.next !== null && this.waiting.length <= FEW_ITEMS;
  }

  allows(choice) {
    return !this.isStoring && (choice === UNDO ? this.decided : this.waiting).length > 0;
  }

  async choose(choice) {
    if (!this.allows(choice)) return;
    await (choice === UNDO ? this.undo() : this.decide(choice));
    this.draw();
    if (!this.isLoading && this.needsMore()) this.load();
  }

  /** The item stays on show until its verdict is stored. */
  async decide(choice) {
    const item = this.waiting[0];
    if (choice !== SKIP && !(await this.stored(item, choice.value, choice.label))) return;
    this.decided.push({ item: this.waiting.shift(), choice });
    this.report(choice === SKIP ? "Skipped." : `Stored: ${choice.label}.`);
  }

  async undo() {
    // One that the server refuses to take back is dropped, or it would stand before all earlier ones.
    const { item, choice } = this.decided.pop();
    if (choice !== SKIP && !(await this.stored(item, null, UNDO.label))) return;
    this.waiting.unshift(item);
    this.report(`Taken back: ${choice.label}.`);
  }

  async stored(item, value, label) {
    this.isStoring = true;
    say(`Not stored yet: ${label}.`);
    this.draw();
    try {
      await this.job.store(item, value);
      return true;
    } catch (error) {
      say(`Not stored: ${label}. ${error.message}`, { refused: true });
      return false;
    } finally {
      this.isStoring = false;
    }
  }

  report(outcome) {
    say(`${outcome} Verdicts: ${this.decided.filter(({ choice }) => choice !== SKIP).length}.`);
  }

  draw() {
    for (const [choice, button] of this.buttons) button.ariaDisabled = String(!this.allows(choice));
    const item = this.waiting[0];
    part("again").hidden = Boolean(item) || this.isLoading;
    // Drawing the same item again would lose the reader's place in it.
    if (item && item === this.drawn) return;
    this.drawn = item;
    const { note, posts } = item ? this.job.show(item) : { note: this.whyEmpty(), posts: [] };
    part("note").textContent = note;
    part("item").replaceChildren(
      ...posts.map((one) => element("section", {}, one.caption && element("h2", {}, one.caption), post(one))),
    );
  }

  whyEmpty() {
    if (this.isLoading) return "Looking for more…";
    if (this.loadFailure) return this.loadFailure;
    const skipped = this.decided.filter(({ choice }) => choice === SKIP).length;
    return skipped ? `Nothing is left but what you skipped: ${skipped}.` : "Nothing waits for a verdict.";
  }

  button(choice) {
    const key = choice.key.toUpperCase();
    // The second half of a double click would decide an item that nobody has read.
    const onclick = (event) => event.detail < 2 && this.choose(choice);
    const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
    const hint = element("kbd", { ariaHidden: "true" }, key);
    return element("button", { onclick, onkeydown, ariaKeyShortcuts: key }, choice.label, hint);
  }

  pressed(event) {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input, textarea, select")) return;
    // A keyboard in another script has no Latin letters, so there the key's place counts.
    const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
    const choice = [...this.buttons.keys()].find((one) => one.key === key.toLowerCase());
    if (!choice) return;
    event.preventDefault();
    this.choose(choice);
  }
}
