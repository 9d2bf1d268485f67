"""From a tracker's export to a served index, and then the server's latency for whole tickets and for titles.

python benchmarks/search_tickets.py EXPORT WORK_FOLDER

The export has the columns title and body. An empty work folder makes the indexing a cold one.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from search_speed import latencies, serving
from whole_run import timed

QUERIES = 400


def main(export: Path, work: Path) -> None:
    tickets = pd.read_csv(export, keep_default_na=False).sample(QUERIES, random_state=0)
    started = time.perf_counter()
    timed("index", "index", export, "--work", work)
    with serving(work) as (_, address):
        print(f"from the file to a served index: {time.perf_counter() - started:.0f} s")
        for name, columns in (("whole tickets", ["title", "body"]), ("titles", ["title"])):
            asked = tickets[columns].rename(columns={"title": "q"}).map(lambda text: text[:100_000])
            print(f"{name}, ms at the 50th, 95th and 99th percentile:", latencies(address, asked.to_dict("records")))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
