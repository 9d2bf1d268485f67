"""Write the bundled sample: python -m qastack.data.sample.make_sample [FOLDER]"""

import csv
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations
from pathlib import Path

from .topics import TOPICS

TRAIN_ROWS, TEST_ROWS = 2400, 600
DUPLICATE_SHARE = 0.37
LABEL_NOISE = 0.02
# A question that is worded afresh occurs nowhere else, which gives the graph its leaves and lone pairs.
FRESH_SHARE = 0.55
OPENINGS = ("Quick question: ", "Honest question. ", "Just curious: ", "Hi, ", "Serious question: ")
CLOSINGS = (" Any advice?", " Please explain.", " Thanks in advance.", " Does anyone know?", " Any ideas?")

Pair = tuple[str, str, int]


@dataclass(frozen=True)
class Question:
    topic: int
    intent: int
    subjects: tuple[str, ...]
    phrasings: tuple[str, ...]


def all_questions() -> Iterator[Question]:
    for topic, (subjects, intents) in enumerate(TOPICS):
        for intent, templates in enumerate(intents):
            for chosen in permutations(subjects, 2 if "{b}" in templates else 1):
                phrasings = templates.format(a=chosen[0], b=chosen[-1]).split("|")
                yield Question(topic, intent, chosen, tuple(phrasings))


def with_typo(text: str, rng: random.Random) -> str:
    """Swap or drop a letter inside a word."""
    places = [at for at in range(2, len(text) - 2) if text[at - 2 : at + 3].isalpha()]
    if not places:
        return text
    at = rng.choice(places)
    return text[:at] + text[at + 1] + rng.choice(("", text[at])) + text[at + 2 :]


def worded_afresh(text: str, rng: random.Random) -> str:
    if rng.random() < 0.3:
        text = with_typo(text, rng)
    if rng.random() < 0.25:
        text = text.lower()
    return rng.choice(
        (rng.choice(OPENINGS) + text, text + rng.choice(CLOSINGS), text.rstrip("?") + rng.choice(("", " ?")))
    )


def pair_of(one: str, other: str, label: int, rng: random.Random) -> Pair:
    if rng.random() < FRESH_SHARE:
        one = worded_afresh(one, rng)
        other = worded_afresh(other, rng) if rng.random() < 0.6 else other
    return one, other, label


def duplicates(questions: list[Question], rng: random.Random) -> Iterator[Pair]:
    """A popular question gives a clique of its phrasings, and the others a pair or two."""
    for question in rng.sample(questions, len(questions)):
        pairs = list(combinations(question.phrasings, 2))
        if rng.random() < 0.25:
            yield from ((one, other, 1) for one, other in pairs)
        else:
            yield from (pair_of(*pair, 1, rng) for pair in rng.sample(pairs, rng.randint(1, 2)))


def non_duplicates(questions: list[Question], rng: random.Random) -> Iterator[Pair]:
    hubs = rng.sample(questions, 4)
    while True:
        is_hub = rng.random() < 0.06
        question = rng.choice(hubs if is_hub else questions)
        others = [other for other in questions if other != question]
        related = [other for other in others if other.topic == question.topic]
        same_intent = [other for other in related if other.intent == question.intent]
        swapped = [other for other in same_intent if other.subjects == question.subjects[::-1]]
        same_subject = [other for other in related if other.subjects == question.subjects]
        kinds = (swapped or same_intent, same_intent, same_subject, related, others)
        other = rng.choice(rng.choices(kinds, weights=(20, 20, 40, 12, 8))[0])
        # The same wording makes the hardest negatives: they differ in one word, or in the words' order.
        wording = 0 if is_hub else rng.randrange(len(question.phrasings))
        alike = other.phrasings[wording % len(other.phrasings)]
        text = alike if rng.random() < 0.55 else rng.choice(other.phrasings)
        yield pair_of(text, question.phrasings[wording], 0, rng)


def labelled_pairs(rng: random.Random) -> list[Pair]:
    questions = list(all_questions())
    total = TRAIN_ROWS + TEST_ROWS
    blanks = [("", "How do I learn Python?", 0), ("What is entropy?", "n/a", 0)]
    pairs: dict[frozenset[str], Pair] = {}
    for source, target in (
        (duplicates(questions, rng), round(total * DUPLICATE_SHARE)),
        (non_duplicates(questions, rng), total - len(blanks)),
    ):
        while len(pairs) < target:
            one, other, label = next(source)
            if rng.random() < 0.5:
                one, other = other, one
            pairs[frozenset((one, other))] = one, other, label ^ (rng.random() < LABEL_NOISE)
    rows = rng.sample(list(pairs.values()), len(pairs))
    for blank in blanks:
        rows.insert(rng.randrange(TRAIN_ROWS - len(blanks)), blank)
    return rows


def write_sample(folder: Path) -> None:
    rows = labelled_pairs(random.Random(0))
    train, test = rows[:TRAIN_ROWS], rows[TRAIN_ROWS:]
    texts = dict.fromkeys(text for one, other, _ in train for text in (one, other))
    qid = {text: number for number, text in enumerate(texts, start=1)}
    files = {
        "train.csv": [
            ("id", "qid1", "qid2", "question1", "question2", "is_duplicate"),
            *((row, qid[pair[0]], qid[pair[1]], *pair) for row, pair in enumerate(train)),
        ],
        "test.csv": [
            ("test_id", "question1", "question2"),
            *((row, *pair[:2]) for row, pair in enumerate(test)),
        ],
        "solution.csv": [("test_id", "is_duplicate"), *((row, pair[2]) for row, pair in enumerate(test))],
    }
    for name, content in files.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(content)


if __name__ == "__main__":
    write_sample(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
