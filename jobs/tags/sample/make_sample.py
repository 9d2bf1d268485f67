"""Writes the sample: model-written questions on a site about homes and gardens. Run it in this folder."""

import csv
import random
from pathlib import Path

# Each thing's tags, the likeliest first, and the ways in which people name it.
THINGS = {
    "tomatoes vegetables": "my tomatoes|a tomato plant|the beefsteak vines",
    "potatoes vegetables": "my potatoes|the spuds|a bed of early potatoes",
    "beans vegetables": "runner beans|the broad beans|my bean seedlings",
    "roses flowers": "a climbing rose|my roses|the old rambler",
    "tulips flowers": "tulip bulbs|my tulips|the spring bulbs",
    "apples fruit-trees": "an apple tree|my russets|the young apples",
    "cherries fruit-trees": "a cherry tree|the morello|my sour cherries",
    "lawn": "the lawn|new turf|my grass",
    "taps plumbing": "the kitchen tap|a mixer tap|the bath faucet",
    "drains plumbing": "the shower drain|a waste pipe|the sink trap",
    "boiler heating": "the gas boiler|our combi|an old boiler",
    "radiators heating": "a radiator|the towel rail|our bedroom radiators",
    "doors woodwork": "the back door|a door frame|an oak door",
    "floors woodwork": "the floorboards|a parquet floor|our pine floor",
}
GARDEN = {
    "watering": "How often should I water {}?|Is drip irrigation right for {}?|Will a dry week harm {}?",
    "pruning": "When do I prune {}?|How far can I cut back {}?|Is it too late to trim {}?",
    "pests": "What is eating {}?|How do I keep slugs off {}?|Tiny green insects all over {}",
    "frost": "Will frost kill {}?|Protecting {} on freezing nights|Should I cover {} in winter?",
    "soil": "Is clay soil bad for {}?|Which compost suits {}?|How much manure for {}?",
}
HOUSE = {
    "repair": "How do I mend {}?|Can I fix {} myself?|Is it worth repairing {}?",
    "noise": "What makes {} rattle?|A banging sound from {}|How do I silence {}?",
    "cleaning": "How do I clean {}?|Getting stains off {}|Is vinegar safe on {}?",
    "installation": "How do I fit {}?|Which tools do I need to install {}?|Replacing {} step by step",
}
BODIES = "|I moved in last {}.|It has been like this since {}.|I would like this done by {}.|We last saw to it in {}."
MONTHS = "January|March|April|June|August|September|November"
DESCRIPTIONS = {
    "pests": "Insects, slugs and other animals that eat plants.",
    "plumbing": "Pipes, taps and drains.",
    "strawberries": "Growing strawberry plants in beds and pots, and their runners.",
    "gutters": "Roof gutters and downpipes that carry rain away.",
}
GARDEN_THINGS, TRAINING_ROWS, TEST_ROWS = 8, 500, 100


def main() -> None:
    chance, rows = random.Random(0), {}
    while len(rows) < TRAINING_ROWS + TEST_ROWS:
        number = chance.randrange(len(THINGS))
        tags, names = list(THINGS.items())[number]
        topic, wordings = chance.choice(list((GARDEN if number < GARDEN_THINGS else HOUSE).items()))
        title = chance.choice(wordings.split("|")).format(chance.choice(names.split("|")))
        body = chance.choice(BODIES.split("|")).format(chance.choice(MONTHS.split("|")))
        # People leave out some tags that would fit.
        chosen = [
            tag for tag, share in zip([topic, *tags.split()], (0.85, 0.9, 0.6), strict=False) if chance.random() < share
        ]
        rows[title, body] = " ".join(chosen or [topic])
    numbered = [[number, *text, tags] for number, (text, tags) in enumerate(rows.items(), start=1)]
    header = ["id", "title", "body", "tags"]
    tables = {
        "train": [header, *numbered[:TRAINING_ROWS]],
        "test": [header, *numbered[TRAINING_ROWS:]],
        "descriptions": [["tag", "description"], *DESCRIPTIONS.items()],
    }
    for name, table in tables.items():
        with Path(f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(table)


if __name__ == "__main__":
    main()
