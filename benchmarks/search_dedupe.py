"""`qastack dedupe` beside semhash with the same encoder: seconds, and wrong joins at the same recall.

python benchmarks/search_dedupe.py PAIRS_FILE ENCODER PEER_PYTHON [PAIRS]

PAIRS_FILE has Kaggle's columns, or is contrast_pairs.csv. All its texts go into one list, and a pair is joined if both
texts end in one cluster. PEER_PYTHON has semhash and sentence-transformers. Each system is timed as a whole process,
with its model already downloaded. semhash's threshold is then moved until its recall is that of qastack.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

THRESHOLDS = [step / 400 for step in range(240, 400)]


def run_semhash(folder: Path, encoder: str, sweep: bool) -> None:
    """Runs in the peer's Python, and writes each text's canonical text for each threshold."""
    from semhash import SemHash
    from sentence_transformers import SentenceTransformer

    texts = json.loads((folder / "texts.json").read_text())
    prompt = {"prompts": {"query": "query: "}, "default_prompt_name": "query"} if "e5-" in encoder else {}
    index = SemHash.from_records(texts, model=SentenceTransformer(encoder, **prompt))
    result, found = index.self_deduplicate(THRESHOLDS[0] if sweep else 0.9), {}
    for threshold in THRESHOLDS if sweep else [0.9]:
        result.rethreshold(threshold)
        found[threshold] = {duplicate.record: duplicate.duplicate_of for duplicate in result.filtered}
    (folder / "semhash.json").write_text(json.dumps(found))


def seconds(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def main(file: Path, encoder: str, peer: str, most: int | None) -> None:
    import pandas as pd

    pairs = pd.read_csv(file, keep_default_na=False).sample(frac=1, random_state=1)[:most]
    if "kind" in pairs:
        labels = pairs["kind"].isin(["paraphrase", "typo"])
        pairs = pairs.assign(question1=pairs["first"], question2=pairs["second"], is_duplicate=labels)
    first, second = pairs["question1"].str.strip(), pairs["question2"].str.strip()
    is_duplicate, texts = pairs["is_duplicate"] == 1, pd.concat([first, second]).unique().tolist()

    def shares(home_of: dict) -> tuple[float, float]:
        joined = first.map(lambda text: home_of.get(text, text)) == second.map(lambda text: home_of.get(text, text))
        return joined[is_duplicate].mean(), joined[~is_duplicate].mean()

    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "texts.json").write_text(json.dumps(texts))
        pd.DataFrame({"question": texts}).to_csv(folder / "texts.csv", index=False)
        options = "--encoder", encoder, "--work", folder / "work", "--out", folder / "out.parquet"
        ours = seconds(Path(sys.executable).with_name("qastack"), "dedupe", folder / "texts.csv", *options)
        theirs = seconds(peer, __file__, "--peer", folder, encoder, "")
        print(f"{len(texts):,} texts: qastack {ours:.1f} s, semhash {theirs:.1f} s, ratio {theirs / ours:.2f}")
        recall, wrong = shares(dict(zip(texts, pd.read_parquet(folder / "out.parquet")["cluster"], strict=True)))
        seconds(peer, __file__, "--peer", folder, encoder, "sweep")
        swept = {float(at): shares(homes) for at, homes in json.loads((folder / "semhash.json").read_text()).items()}
    nearest = min(swept, key=lambda threshold: abs(swept[threshold][0] - recall))
    print(f"qastack: recall {recall:.1%}, wrong joins {wrong:.1%} of the pairs that are no duplicates")
    for threshold in (nearest, 0.9):
        print(f"semhash at {threshold}: recall {swept[threshold][0]:.1%}, wrong joins {swept[threshold][1]:.1%}")


if __name__ == "__main__":
    if sys.argv[1] == "--peer":
        run_semhash(Path(sys.argv[2]), sys.argv[3], bool(sys.argv[4]))
    else:
        main(Path(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4]) if sys.argv[4:] else None)
