import { percent } from "../frame/elements.js";
import { reviewQueue } from "../frame/queue.js";
import { request } from "../frame/requests.js";

reviewQueue({
  verdicts: [
    { key: "d", label: "Duplicate", value: true },
    { key: "n", label: "Not a duplicate", value: false },
  ],
  async load(after) {
    const { pairs, next } = await request("review", { query: { after } });
    return { items: pairs, next };
  },
  show: ({ question, match }) => ({
    note: `The search gives this pair ${percent(match.probability)}.`,
    posts: [
      { ...question, title: question.question, caption: "Later question" },
      { ...match, title: match.question, caption: "Earlier question" },
    ],
  }),
  store: ({ question, match }, duplicate) =>
    request("verdicts", { body: { first: question.id, second: match.id, duplicate } }),
});
