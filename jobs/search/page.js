const LIKELY = 0.5;
const PAUSE_MS = 80;
const part = (id) => document.getElementById(id);
let timer, latest;

function row({ id, question, probability }) {
  const item = document.createElement("li");
  for (const [tag, text] of [["b", `${Math.floor(100 * probability)}%`], ["span", question], ["small", `#${id}`]]) {
    item.append(Object.assign(document.createElement(tag), { textContent: text, dir: "auto" }));
  }
  return item;
}

function show(status, likely = [], others = []) {
  part("status").textContent = status;
  part("likely").replaceChildren(...likely.map(row));
  part("others").replaceChildren(...others.map(row));
  part("more").hidden = !others.length;
}

async function search() {
  // An earlier request must not answer after a later one.
  latest?.abort();
  latest = new AbortController();
  const q = part("question").value.trim();
  if (!q) return show("");
  const headers = { "Content-Type": "application/json" };
  if (part("token").value) headers.Authorization = `Bearer ${part("token").value}`;
  try {
    const response = await fetch("search", { method: "POST", headers, body: JSON.stringify({ q }), signal: latest.signal });
    const answer = await response.json();
    if (response.status === 401) {
      part("locked").hidden = false;
      return show("Enter the token to search.");
    }
    if (!response.ok) return show(answer.detail);
    const likely = answer.filter((match) => match.probability >= LIKELY);
    const count = `${likely.length || "No"} likely duplicate${likely.length > 1 ? "s" : ""}.`;
    show(count, likely, answer.slice(likely.length));
  } catch (error) {
    if (error.name !== "AbortError") show("The server cannot be reached.");
  }
}

document.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, PAUSE_MS);
});
