"""Writes format_1.tar.xz: a small work folder, and what it predicted.

Run it in an empty folder, with qastack as of commit 6ff8f1e.
"""

import json
import re
import runpy
import shutil
import tarfile
from collections import Counter
from pathlib import Path

import pandas as pd
from safetensors.numpy import load_file, save_file

import qastack
from qastack.data.sources import Sources

HERE = Path(__file__).parent
CONFIG = """
features = ["surface", "overlap", "fuzzy", "edit", "differences", "word2vec", "degrees", "label_graph"]
folds = 2
vectors.dimensions = 8
pretrained.cross_encoder = "bert"
text_only.units = 4
layer1.lightgbm = { inputs = ["text"], rounds = 20 }
layer1.esim = { inputs = ["sequences"], units = 8, epochs = 2, precision = "float32" }
layer1.cross_encoder = { inputs = ["sequences", "overlap"], epochs = 2, precision = "float32" }
layer2.logistic = { inputs = ["layer1", "graph", "labels"], l2 = %d }
"""
ANSWERS_CONFIG = 'extends = "fast"\nfolds = 3\nlayer1.mlp.units = 4\n'


def write_bert(texts):
    """Random weights, with the texts' commonest words as the vocabulary."""
    folder = runpy.run_path(str(HERE.parent / "networks/conftest.py"))["write_bert"](Path("bert"))
    words = [word for word, _ in Counter(re.findall(r"\w+|\S", " ".join(texts).lower())).most_common(300)]
    (folder / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words]))
    weights = load_file(folder / "model.safetensors")
    name = "bert.embeddings.word_embeddings.weight"
    save_file(weights | {name: weights[name].repeat(9, axis=0)}, folder / "model.safetensors")


def main():
    sample = pd.read_csv(Sources.sample().train, keep_default_na=False).query("question1 != '' and question2 != ''")
    train, test = sample[:300], sample[300:330][["question1", "question2"]]
    write_bert(train["question1"])
    Path("work").mkdir()
    for penalty in (1, 10):
        Path("work/small.toml").write_text(CONFIG % penalty)
        qastack.run(train, test, config="work/small.toml", out="work/submission.csv")
    threads = sample[["question1", "question2", "is_duplicate"]].set_axis(["question", "answer", "label"], axis=1)
    Path("answers.toml").write_text(ANSWERS_CONFIG)
    qastack.answers.train(threads[:1200], config="answers.toml")
    qastack.index(pd.DataFrame({"id": [f"q{row}" for row in range(100)], "question": train["question1"][:100]}))
    with qastack.Index() as index:
        index.put("late", "Which zeppelin hangar is the tallest?")
        index.delete("q1")
        searches = {text: [vars(match) for match in index.search(text, 3)] for text in train["question2"][:10]}

    expected = {
        "pairs": test.to_numpy().tolist(),
        "probabilities": qastack.predict(test)["is_duplicate"].tolist(),
        "threads": qastack.answers.rank(threads[1200:1300].sort_values("question")).to_dict("list"),
        "questions": {f"q{row}": text for row, text in enumerate(train["question1"][:100]) if row != 1},
        "searches": searches,
    }
    Path("work/expected.json").write_text(json.dumps(expected))
    shutil.rmtree("work/cache")
    Path("work/qastack.log").unlink()
    with tarfile.open(HERE / "format_1.tar.xz", "w:xz") as archive:
        archive.add("work")


if __name__ == "__main__":
    main()
