"""The time for one post over HTTP, and posts a second in bulk.

    python benchmarks/moderation_speed.py WORK POSTS.csv

The queue is filled as in real use, in a copy of WORK.
"""

import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from shutil import copytree, ignore_patterns
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from qastack import moderation

REQUESTS = 500


def request_times(work: Path, texts: list[str]) -> np.ndarray:
    command = [Path(sys.executable).with_name("qastack"), "serve", "--work", work, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = next(found[1] for line in server.stderr or () if (found := re.search(r"http://.*:(\d+)", line)))
            connection, ends = HTTPConnection("127.0.0.1", int(port)), [time.perf_counter()]
            before = sum(psutil.Process(server.pid).cpu_times()[:2])
            for text in texts:
                connection.request(
                    "POST", "/moderation/score", json.dumps({"text": text}), {"Content-Type": "application/json"}
                )
                assert "action" in json.load(connection.getresponse())
                ends.append(time.perf_counter())
            used = sum(psutil.Process(server.pid).cpu_times()[:2]) - before
            print(f"The server's processor time for one post: {1000 * used / len(texts):.1f} ms on average")
        finally:
            server.kill()
    return np.diff(ends)


def main(work: str, posts: str) -> None:
    texts = pd.read_csv(posts, keep_default_na=False)["text"].tolist()
    with TemporaryDirectory() as scratch:
        copy = copytree(work, Path(scratch, "work"), ignore=ignore_patterns("cache"))
        median, slow, slowest = 1000 * np.quantile(request_times(copy, texts[:REQUESTS]), [0.5, 0.95, 1])
        print(f"One post over HTTP: median {median:.1f} ms, p95 {slow:.1f} ms, longest {slowest:.0f} ms")
        started, processor = time.perf_counter(), time.process_time()
        moderation.score(posts, work=copy, out=Path(scratch, "scored.csv"))
        seconds, processor = time.perf_counter() - started, time.process_time() - processor
        print(f"File to file, loading included: {len(texts) / seconds:,.0f} posts a second")
        print(f"{len(texts) / processor:,.0f} posts a second of processor time")


if __name__ == "__main__":
    main(*sys.argv[1:])
