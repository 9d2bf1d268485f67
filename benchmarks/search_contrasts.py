"""How many of the model-written contrasts and paraphrases `dedupe` joins and a search calls likely.

python benchmarks/search_contrasts.py [WORK_FOLDER] [ENCODER]

With a work folder, its stored model is used. Nothing may be tuned on these pairs.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import qastack

SAME = ("paraphrase", "typo")


def main(trained: Path | None, encoder: str) -> None:
    pairs = pd.read_csv(Path(__file__).with_name("contrast_pairs.csv"))
    texts = pd.DataFrame({"question": pd.unique(pairs[["first", "second"]].to_numpy().ravel())})
    with TemporaryDirectory() as work:
        if trained:
            shutil.copytree(trained / "model", Path(work, "model"))
            if (bag := trained / "search/encoder.safetensors").exists():
                Path(work, "search").mkdir()
                shutil.copy(bag, Path(work, "search"))
            pairs["predict"] = qastack.Model(work).predict(pairs["first"], pairs["second"]) >= 0.5
        qastack.index(texts, work=work, encoder=encoder)
        cluster_of = qastack.dedupe(texts, work=work).set_index("question")["cluster"]
        pairs["dedupe"] = pairs["first"].map(cluster_of) == pairs["second"].map(cluster_of)
        with qastack.Index(work) as index:
            pairs["search"] = [
                any(match.question == second and match.probability >= 0.5 for match in index.search(first))
                for first, second in zip(pairs["first"], pairs["second"], strict=True)
            ]
    verdicts = pairs.select_dtypes(bool)
    print(verdicts.groupby(pairs["kind"].where(pairs["kind"].isin(SAME), "contrast")).mean().round(3))
    print(f"Pairs on which they disagree: {(verdicts.nunique(axis=1) > 1).sum()} of {len(pairs)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] and sys.argv[1] else None, (sys.argv[2:] or ["auto"])[0])
