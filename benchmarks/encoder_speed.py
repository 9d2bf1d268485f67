"""The frozen encoder beside sentence-transformers: the first vector, one query, and a whole tracker.

    python benchmarks/encoder_speed.py TICKETS_CSV [--rows N] [--peer-python PYTHON]

The table needs `title` and `body`. Each contender runs in a fresh process, on all cores.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
CHARACTERS, QUERIES = 450, 100
Embed = Callable[[list[str]], Any]


def ours(precision: str) -> Embed:
    import pyarrow as pa

    from qastack.features.neural.checkpoint import locate
    from qastack.features.sentence_embeddings import Encoder

    encoder = Encoder(locate(MODEL), os.cpu_count() or 1, precision)
    return lambda texts: encoder.embed(pa.array(texts))


def peer() -> Embed:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL, local_files_only=True).encode


def seconds(embed: Embed, texts: list[str]) -> float:
    began = time.perf_counter()
    embed(texts)
    return time.perf_counter() - began


def measure(contender: str, texts: dict[str, list[str]]) -> dict[str, float]:
    began = time.perf_counter()
    embed = peer() if contender == "sentence-transformers" else ours(contender)
    embed(["How do I learn Python?"])
    found = {"first vector, s": time.perf_counter() - began}
    for kind, some in texts.items():
        singly = sorted(seconds(embed, [text]) for text in some[:QUERIES])
        found[f"one {kind}, p95 ms"] = 1000 * singly[int(0.95 * len(singly))]
        found[f"{kind}s a second"] = len(some) / seconds(embed, some)
    return found


def sample(path: Path, rows: int) -> dict[str, list[str]]:
    import pandas as pd

    tickets = pd.read_csv(path, keep_default_na=False).sample(rows, random_state=0)
    whole = (tickets.title + "\n" + tickets.body).str[:CHARACTERS]
    return {"title": tickets.title.tolist(), "ticket": whole.tolist()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tickets", type=Path)
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--peer-python", help="a Python that has sentence-transformers")
    parser.add_argument("--contender", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.contender:
        print(json.dumps(measure(options.contender, json.loads(options.tickets.read_bytes()))))
        return
    pythons = {"auto": sys.executable, "float32": sys.executable, "sentence-transformers": options.peer_python}
    with tempfile.TemporaryDirectory() as scratch:
        texts = Path(scratch, "texts.json")
        texts.write_text(json.dumps(sample(options.tickets, options.rows)))
        for contender, python in pythons.items():
            if python:
                output = subprocess.check_output([python, __file__, texts, "--contender", contender], text=True)
                print(contender, {name: round(value, 1) for name, value in json.loads(output).items()})


if __name__ == "__main__":
    main()
