"""The time for one question over HTTP, from a server that this script starts.

python benchmarks/tags_latency.py WORK TEST_FILE
"""

import argparse
import json
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pandas as pd

REQUESTS = 400


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work")
    parser.add_argument("test")
    given = parser.parse_args()
    rows = pd.read_csv(given.test, keep_default_na=False, nrows=REQUESTS).filter(["title", "body", "tags"])
    command = [Path(sys.executable).with_name("qastack"), "serve", "--work", given.work, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            connection = HTTPConnection("127.0.0.1", int(server.stderr.readline().rpartition(":")[2]))
            for known in (0, 1):
                seconds = []
                for row in rows.to_dict("records"):
                    body, started = json.dumps(row | {"tags": row["tags"].split()[:known]}), time.perf_counter()
                    connection.request("POST", "/tags/suggest", body.encode(), {"Content-Type": "application/json"})
                    assert json.load(connection.getresponse())["suggestions"]
                    seconds.append(time.perf_counter() - started)
                median, slow = 1000 * np.percentile(seconds, [50, 95])
                print(f"{known} tags known: median {median:.1f} ms, p95 {slow:.1f} ms")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
