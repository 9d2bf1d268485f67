"""Writes the sample: model-written posts on a forum about bicycles and cooking. Run it in this folder."""

import csv
import random
from datetime import datetime, timedelta
from pathlib import Path

THINGS = """my rear brake|a sourdough starter|the bottom bracket|a cast iron pan|tubeless tyres|fresh pasta
|a carbon fork|chicken stock|the front derailleur|a pressure cooker|cheap pedals|dried beans
|a folding bike|the oven door|a leather saddle|stale bread|a rusty chain|a kitchen scale
|winter gloves|a bamboo steamer"""
FINE = """How do I look after {thing}?|Is it worth paying more for {thing}?|What can go wrong with {thing} in the cold?
|I replaced {thing} after {number} weeks and have not looked back.|Has anyone tried {thing} with {other}?
|Thanks, your tip about {thing} worked at once.|I feel stupid, but where does one buy {thing}?
|The manual at https://example.org/{number} explains {thing} well.|You are right about {thing}; I had it backwards.
|My shop wants ${number} for {thing}. Is that fair?|Is there a free course that covers {thing}?
|I disagree: {thing} matters far less than {other}.|This damn weather has ruined {thing} again."""
SPAM = """Earn ${number} a day from home! Visit https://example.com/cash{number} now
|BEST PRICE on {thing}!!! Order today at www.example.net/deal{number}
|Cheap pills, no prescription, call 555 0100 {number}
|Nice post about {thing}. See my profile for free crypto tips
|You have won a prize of ${number}. Claim it before midnight
|Buy followers for your page, only ${number}. Message me
|We write your essay on {thing} overnight, discount code {number}"""
ABUSE = """Only an idiot would ask about {thing}.|You are a clueless moron and nobody wants you here.
|Shut up about {thing}, you pathetic loser.|People like you should not be allowed near {thing}.
|What a stupid answer. Go away and never come back.|Your advice on {thing} is garbage, just like you."""
DOUBTFUL = """Did you even read the manual for {thing}?|Everyone knows that about {thing}. Try searching first.
|That is a silly way to treat {thing}.|Good luck with {thing}; you will need it."""
OPENINGS = "|||Hello. |Quick one: |Well. |For what it is worth: |Listen. |Update: |By the way: "
CLOSINGS = "||| Cheers.| Any thoughts?| That is all.| Seriously.| More tomorrow.| Sent from my phone."
TRAINING_ROWS, TEST_ROWS = 900, 300


def main() -> None:
    chance, rows, moment = random.Random(0), [], datetime(2026, 1, 1)

    def one_of(choices: str) -> str:
        return chance.choice(choices.replace("\n", "").split("|"))

    for number in range(1, TRAINING_ROWS + TEST_ROWS + 1):
        wordings = {"ok": FINE, "spam": SPAM, "abuse": ABUSE, "doubtful": DOUBTFUL}
        (label,) = chance.choices(list(wordings), [76, 12, 6, 6])
        text = one_of(wordings[label]).format(
            thing=one_of(THINGS), other=one_of(THINGS), number=chance.randrange(10, 999)
        )
        if label == "spam" and chance.random() < 0.15:
            text = text.replace("e", "\N{CYRILLIC SMALL LETTER IE}")
        # Reviewers disagree on the doubtful posts, and a few members write most of the bad ones.
        if label == "doubtful":
            label = "abuse" if chance.random() < 0.25 else "ok"
        author = chance.randrange(25) if label != "ok" and chance.random() < 0.6 else chance.randrange(10, 200)
        moment += timedelta(minutes=chance.randrange(1, 300))
        rows.append([number, moment.isoformat(), f"member{author}", one_of(OPENINGS) + text + one_of(CLOSINGS), label])
    for name, part in {"train": rows[:TRAINING_ROWS], "test": rows[TRAINING_ROWS:]}.items():
        with Path(f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([["id", "created", "author", "text", "label"], *part])


if __name__ == "__main__":
    main()
