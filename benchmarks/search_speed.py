"""The server's latency for one client; then eight clients for 20 s, with writes, and a SIGKILL.

python benchmarks/search_speed.py DATA_FOLDER WORK_FOLDER

The work folder holds the index that search_quality.py built.
"""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import psutil

import qastack
from qastack.data.sources import Sources

CLIENTS, SECONDS = 8, 20
COMMAND = Path(sys.executable).with_name("qastack")


@contextmanager
def serving(work: Path) -> Iterator[tuple[psutil.Popen, str]]:
    """The server and its address. It ends by SIGKILL."""
    server = psutil.Popen([COMMAND, "serve", "--work", work, "--port", "0"], stderr=subprocess.PIPE, text=True)
    try:
        yield server, next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
    finally:
        server.kill()


def latencies(address: str, searches: list[dict[str, str]]) -> np.ndarray:
    with httpx.Client(base_url=address, trust_env=False) as client:
        found = [client.post("/search", json=search).raise_for_status().elapsed for search in searches]
    return np.percentile([1000 * taken.total_seconds() for taken in found], [50, 95, 99]).round(1)


def busy_client(address: str, name: int, questions: list[str], end: float) -> tuple[int, dict[str, bool]]:
    """Every fifth request is a write. Returns the requests, and whether each id should be there."""
    present, count = {}, 0
    with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
        while time.monotonic() < end:
            text, id = questions[(count * CLIENTS + name) % len(questions)], f"load-{name}-{count // 15}"
            if count % 5:
                client.get("/search", params={"q": text}).raise_for_status()
            elif count % 30 == 10:
                present[id] = not client.delete(f"/questions/{id}").raise_for_status()
            else:
                present[id] = bool(client.put(f"/questions/{id}", json={"question": f"{text} {id}"}).raise_for_status())
            count += 1
    return count, present


def main(data: Path, work: Path) -> None:
    questions = (
        pd.read_csv(Sources.in_folder(data).tests[0]).dropna()["question1"].sample(5000, random_state=0).tolist()
    )
    started = time.perf_counter()
    subprocess.run([COMMAND, "search", "--work", work, questions[0]], check=True, capture_output=True)
    print(f"qastack search: {time.perf_counter() - started:.1f} s")
    with serving(work) as (server, address):
        alone = latencies(address, [{"q": text} for text in questions[:500]])
        print("one client, ms at the 50th, 95th and 99th percentile:", alone)
        with ThreadPoolExecutor(CLIENTS) as pool:
            end = time.monotonic() + SECONDS
            clients = [pool.submit(busy_client, address, name, questions, end) for name in range(CLIENTS)]
            for _ in range(4):
                time.sleep(SECONDS / 4)
                memory = server.memory_info()
                print(f"  {(memory.rss - memory.shared) / 1e6:.0f} MB of its own, {memory.shared / 1e6:.0f} MB mapped")
    written = {id: present for client in clients for id, present in client.result()[1].items()}
    with qastack.Index(work) as index:
        lost = sum(index.delete(id) != present for id, present in written.items())
    print(f"{sum(client.result()[0] for client in clients):,} requests, no error; {lost} of {len(written)} ids wrong")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
