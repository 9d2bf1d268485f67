"""A real Dask scheduler and two worker processes, on loopback."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client

import qastack
from qastack.steps.progress import Progress

DASK = Path(sys.executable).with_name("dask")
pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@pytest.fixture
def cluster(free_port):
    address, local = f"tcp://127.0.0.1:{free_port}", "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    commands = [f"scheduler --port {free_port}"] + [f"worker {address} --nthreads 1 --no-nanny"] * 2
    processes = [subprocess.Popen([DASK, *f"{command} {local}".split()]) for command in commands]
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_submission_though_a_worker_is_killed(cluster, small_stack):
    address, workers = cluster

    class KillsAWorker(Progress):
        def advance(self, share_done, seconds_left, running):
            if sum(name.startswith("layer1") for name in running) == 2:
                workers[0].kill()

    remote = qastack.run(sample=True, config=small_stack, work="remote", scheduler=address, progress=KillsAWorker())
    assert workers[0].poll() is not None
    assert (
        remote.submission_path.read_bytes() == qastack.run(sample=True, config=small_stack).submission_path.read_bytes()
    )


def test_an_unreachable_scheduler_is_a_clear_error(free_port, monkeypatch):
    monkeypatch.setattr("qastack.steps.cluster._CONNECT_SECONDS", 1)
    with pytest.raises(qastack.InputError, match="cannot reach a Dask scheduler"):
        qastack.run(sample=True, scheduler=f"tcp://127.0.0.1:{free_port}")
