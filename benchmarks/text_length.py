"""How a pair's cost grows with the length of its texts.

python benchmarks/text_length.py TABLE COLUMN WORK_FOLDER

The work folder holds a stored model. The texts are stretches of the column's text, such as tickets' bodies.
"""

import sys
import time

import pandas as pd

import qastack

PAIRS = 200


def main(table: str, column: str, work: str) -> None:
    text = " ".join(" ".join(pd.read_csv(table, keep_default_na=False, nrows=20_000)[column]).split())
    model = qastack.Model(work)
    model.predict([text[:300]], [text[300:600]])
    for length in (20, 50, 200, 500, 2000, 5000, 20_000):
        stretches = [text[row * length : (row + 1) * length] for row in range(2 * PAIRS)]
        started = time.process_time()
        model.predict(stretches[:PAIRS], stretches[PAIRS:])
        print(f"{length:6,} characters: {(time.process_time() - started) / PAIRS * 1000:.2f} ms a pair")


if __name__ == "__main__":
    main(*sys.argv[1:])
