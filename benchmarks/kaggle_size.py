"""Make a data folder of Kaggle's size: the real test pairs among made-up ones, 2,345,796 in all.

python benchmarks/kaggle_size.py QUORA_FOLDER OUT_FOLDER

A made-up pair is a real one in which one or both texts have had words swapped for other texts' words. A text
left whole links the made-up pair into the real graph. A few garbled texts recur thousands of times, as hubs.
"""

import random
import shutil
import sys
from pathlib import Path

import pandas as pd

from qastack.data.sources import Sources

TEST_ROWS = 2_345_796
LEFT_WHOLE = 0.2
HUBS, HUB_SHARE = 200, 0.03


def main(folder: Path, out: Path) -> None:
    sources, chance = Sources.in_folder(folder), random.Random(0)
    train, test = (pd.read_csv(path, keep_default_na=False) for path in (sources.train, sources.tests[0]))
    real = pd.concat([train, test])[["question1", "question2"]].to_numpy().tolist()
    words = [word for pair in real for word in pair[0].split()]

    def garbled(text: str) -> str:
        tokens = text.split() or [""]
        for _ in range(chance.randint(1, 3)):
            tokens[chance.randrange(len(tokens))] = chance.choice(words)
        return " ".join(tokens)

    hubs = [garbled(chance.choice(real)[0]) for _ in range(HUBS)]

    def made_up() -> list[str]:
        first, second = chance.sample(chance.choice(real), 2)
        kind = chance.random()
        if kind < HUB_SHARE:
            return [hubs[int(HUBS ** chance.random()) - 1], garbled(second)]
        return [first if kind < HUB_SHARE + 2 * LEFT_WHOLE else garbled(first), garbled(second)]

    extra = pd.DataFrame([made_up() for _ in range(TEST_ROWS - len(test))], columns=["question1", "question2"])
    extra.insert(0, "test_id", range(test["test_id"].max() + 1, test["test_id"].max() + 1 + len(extra)))
    whole = pd.concat([test, extra]).sample(frac=1, random_state=0)
    out.mkdir(parents=True, exist_ok=True)
    whole.to_csv(out / "test.csv", index=False)
    for path in (sources.train, folder / "solution.csv"):
        shutil.copyfile(path, out / path.name)
    texts = pd.concat([table[side] for table in (train, whole) for side in ("question1", "question2")]).value_counts()
    print(f"{len(whole):,} test pairs; {len(texts):,} distinct texts; the largest hub is in {texts.iloc[0]:,} pairs")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
