"""A script that downloads files of one model, and prints the number of bytes so far whenever it grows.

It runs in a process of its own, since nothing else can stop a download that hangs. Arguments: the model, then files.
"""

import signal
import sys
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, RemoteEntryNotFoundError
from tqdm import tqdm


class _Report(tqdm):
    def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
        super().__init__(total=total, initial=initial, disable=True)

    def update(self, n: Any = 1) -> None:
        self.n += n
        print(self.n, self.total or 0, flush=True)


def _fetch(model: str, file: str) -> None:
    try:
        hf_hub_download(model, file, tqdm_class=_Report)
    except RemoteEntryNotFoundError:
        pass
    except LocalEntryNotFoundError as error:
        # A mirror may answer a plain 404, which the hub's client takes for a fault of the network.
        if not (isinstance(error.__cause__, HfHubHTTPError) and error.__cause__.response.status_code == 404):
            raise
        _record_as_absent(model, file)


def _record_as_absent(model: str, file: str) -> None:
    """Where the hub's client records it, so that the file is not asked for at every start."""
    if isinstance(config := try_to_load_from_cache(model, "config.json"), str):
        snapshot = Path(config).parent
        record = snapshot.parents[1] / ".no_exist" / snapshot.name / file
        record.parent.mkdir(parents=True, exist_ok=True)
        record.touch()


def main(model: str, *files: str) -> None:
    # By default progress comes in steps of 10 MB, or in bursts with Xet, and a slow line would look stalled.
    constants.DOWNLOAD_CHUNK_SIZE, constants.HF_HUB_DISABLE_XET = 64 << 10, True
    # As an exception, so that the hub's client removes its partial file.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for file in files:
        _fetch(model, file)
        print(0, 0, flush=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:  # The hub passes on its HTTP library's errors, which share no base class.
        print(type(error.__cause__ or error).__name__)
        sys.exit(1)
