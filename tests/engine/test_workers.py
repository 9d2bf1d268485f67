from types import SimpleNamespace

import pytest

from qastack.steps import memory
from qastack.steps.pool import LocalPool


@pytest.mark.parametrize(
    ("groups", "limits", "most", "workers"),
    [
        ("0::/", {"memory.max": "max"}, None, 16),
        ("0::/", {"memory.max": "max"}, 3, 3),
        ("0::/", {"memory.max": "8000000000"}, None, 3),
        ("0::/jobs/7", {"jobs/memory.max": "5000000000", "jobs/7/memory.max": "max"}, None, 2),
        ("3:cpu:/docker/a\n2:memory:/docker/a", {"memory/memory.limit_in_bytes": "1000000000"}, None, 1),
    ],
)
def test_workers_fit_the_containers_memory_and_the_users_cap(groups, limits, most, workers, tmp_path, monkeypatch):
    for name, text in (limits | {"own": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=256e9))
    monkeypatch.setattr("joblib.cpu_count", lambda: 16)
    assert LocalPool(tmp_path / "log", most).workers == workers
