"""Trains on duplicates only, and scores on real labelled pairs that share no question with them.

python benchmarks/contrast_negatives.py DATA WORK [DUPLICATES]

DATA holds quora/train.csv.gz. Only that file is read.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score

import qastack
from qastack.data.pairs import Pairs
from qastack.features.pair.negatives import duplicate_sets, mine_negatives

HELD_OUT = 5000
TEXTS = ["question1", "question2"]


def with_negatives(duplicates: pd.DataFrame) -> pd.DataFrame:
    pairs = Pairs.from_texts(*(pa.array(duplicates[column]) for column in TEXTS))
    sets = duplicate_sets(pairs.texts, pairs.first, pairs.second)
    mined = mine_negatives(pairs.texts, pairs.first, pairs.second, sets)
    sides = {column: pairs.texts.take(side).to_pylist() for column, side in zip(TEXTS, mined[:2], strict=True)}
    return pd.concat([duplicates, pd.DataFrame(sides).assign(is_duplicate=0)])


def show(name: str, labels: pd.Series, probabilities: np.ndarray) -> None:
    auc, accuracy = roc_auc_score(labels, probabilities), accuracy_score(labels, probabilities >= 0.5)
    print(f"{name:44} AUC {auc:.3f}  accuracy {accuracy:.3f}  log loss {log_loss(labels, probabilities):.3f}")


def main(data: Path, work: Path, count: int) -> None:
    table = pd.read_csv(data / "quora/train.csv.gz", keep_default_na=False).sample(frac=1, random_state=0)
    train = table[table.is_duplicate == 1].head(count)[[*TEXTS, "is_duplicate"]]
    is_seen = table[TEXTS].isin(set(train[TEXTS].to_numpy().ravel())).any(axis=1)
    unseen = table[~is_seen]
    real = unseen.tail(HELD_OUT)
    result = qastack.run(train, real[TEXTS], config="fast", work=work, out=work.with_suffix(".csv"))
    model = qastack.Model(work)
    print(
        f"{count:,} duplicates; tolerated: {model.tolerated}; {real.is_duplicate.mean():.1%} of held-out pairs are too"
    )
    print(f"cross-validated against mined negatives: log loss {model.cv_log_loss:.3f}")
    fresh = with_negatives(unseen[unseen.is_duplicate == 1].head(count))
    show("predict, new duplicates and mined negatives", fresh.is_duplicate, model.predict(*fresh[TEXTS].T.to_numpy()))
    show("predict, real pairs", real.is_duplicate, model.predict(real.question1, real.question2))
    show("submission, real pairs", real.is_duplicate, result.submission().iloc[:, 1].to_numpy())
    vectors = TfidfVectorizer(sublinear_tf=True).fit(pd.concat([train, real])[TEXTS].to_numpy().ravel())
    cosines = np.ravel(vectors.transform(real.question1).multiply(vectors.transform(real.question2)).sum(axis=1))
    show("TF-IDF cosine, real pairs", real.is_duplicate, cosines.clip(0.01, 0.99))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if len(sys.argv) > 3 else 5000)
