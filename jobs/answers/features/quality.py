"""The answer by itself: its length, structure, links, code and tone; and what kind of question it meets."""

import numpy as np
import pyarrow.compute as pc

from ....features.core.columns import Numbers, ratio
from ....features.core.ragged import hashes_of
from ....features.core.texts import State
from ..candidates import Candidates

_PATTERNS = {
    "lines": r"\n+",
    "list_items": r"(?m)^\s*(?:[-*•]|\d+[.)])\s|<li>",
    "links": r"https?://|www\.",
    "code": r"```|`[^`\n]+`|<code>|<pre>|(?m:^(?:    |\t)\S)",
    "smileys": r"[:;]-?[()DPp](?:\W|$)|[\x{1F600}-\x{1F64F}]",
    "ellipses": r"\.\.+",
    "capitals": r"\p{Lu}",
    "numbers": r"\d+",
    "years": r"\b(?:1\d|20)\d\d\b",
}
_WORDS = {
    "sentences": ". 。",
    "question_marks": "? ؟",
    "exclamations": "!",
    "commas": ", ; :",
    "brackets": "(",
    "quotes": '"',
    "mentions": "@",
    "thanks": "thanks thank thx thanx thnx cheers",
    "laughs": "lol haha hahaha hehe hehehe lmao rofl",
    "first_person": "i my me we",
    "second_person": "you your u ur",
    "advice": "try should can check call go use need recommend suggest",
    "reasons": "because since therefore due so",
    "copulas": "is are was were",
}
_OPENERS = ("what", "who", "when", "where", "why", "how", "which")


def apply(state: State, candidates: Candidates) -> Numbers:
    texts, asked, answered = candidates.texts, candidates.question, candidates.answer
    raw, tokens, words = texts.array("raw"), texts.tokens("clean"), candidates.terms["words"]
    own = {name: pc.count_substring_regex(raw, pattern).to_numpy() for name, pattern in _PATTERNS.items()}
    own |= {name: tokens.sum(tokens.among(listed)) for name, listed in _WORDS.items()}
    own |= {"words": words.lengths, "characters": pc.utf8_length(raw).to_numpy()}
    is_copula, is_not_last = words.among(_WORDS["copulas"]), words.positions < words.lengths[words.rows] - 1
    own |= {
        "word_length": ratio(own["characters"], words.lengths),
        "capital_share": ratio(own["capitals"], own["characters"]),
        "content_share": ratio(candidates.terms["stems"].lengths, words.lengths),
        "ends_in_stop": tokens.last() == hashes_of(["."])[0],
        "ends_in_question": tokens.last() == hashes_of(["?"])[0],
        "opens_with_pronoun": words.head(1).sum(words.head(1).among("it he she they this these its his her")),
        "first_copula": words.holding(np.where(is_copula, words.positions, 99)).reduce(np.minimum, 99),
        "definition": words.sum(is_copula & np.roll(words.among("a an the"), -1) & is_not_last),
    }
    columns = {name: values[answered] for name, values in own.items()} | {"question_words": words.lengths[asked]}
    opening = words.head(3)
    columns |= {f"asks_{word}": opening.sum(opening.among(word))[asked] for word in _OPENERS}
    wants_number = opening.sum(opening.among("when many much long old year"))[asked] > 0
    columns["gives_wanted_number"] = wants_number * np.where(columns["numbers"] > 0, 1, -1)
    columns["log_words"] = np.log1p(columns["words"])
    return candidates.with_leads(columns, "log_words")
