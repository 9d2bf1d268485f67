import { percent } from "../frame/elements.js";
import { reviewQueue } from "../frame/queue.js";
import { request } from "../frame/requests.js";

const CAPTIONS = { review: "Held for review", allow: "Spot check of an allowed post", block: "Spot check of a blocked post" };

function note({ probability, words }) {
  if (probability === null) return "A verdict on this post would teach the model most.";
  const telling = Object.keys(words).filter((word) => words[word] > 0);
  return `The model gives it ${percent(probability)}${telling.length ? `, for these words: ${telling.join(", ")}` : ""}.`;
}

reviewQueue({
  verdicts: [
    { key: "b", label: "Bad", value: true },
    { key: "f", label: "Fine", value: false },
  ],
  async load(after) {
    const { posts, next } = await request("moderation/queue", { query: { after } });
    return { items: posts, next };
  },
  show: (post) => ({
    note: note(post),
    posts: [
      {
        caption: CAPTIONS[post.action] ?? "Not labelled yet",
        id: post.ids.join(", "),
        body: post.text,
        fields: post.author ? { author: post.author } : {},
      },
    ],
  }),
  store: ({ key }, bad) => request("moderation/verdicts", { body: { key, bad } }),
});
