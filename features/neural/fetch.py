"""A script that downloads files of one model, and prints the number of bytes so far whenever it grows.

It runs in a process of its own, since nothing else can stop a download that hangs. Arguments: the model, then files.
"""

import sys
from contextlib import suppress
from typing import Any

from huggingface_hub import constants, hf_hub_download
from huggingface_hub.errors import RemoteEntryNotFoundError
from tqdm import tqdm


class _Report(tqdm):
    def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
        super().__init__(total=total, initial=initial, disable=True)

    def update(self, n: Any = 1) -> None:
        self.n += n
        print(self.n, self.total or 0, flush=True)


def main(model: str, *files: str) -> None:
    # By default progress comes in steps of 10 MB, or in bursts with Xet, and a slow line would look stalled.
    constants.DOWNLOAD_CHUNK_SIZE, constants.HF_HUB_DISABLE_XET = 64 << 10, True
    for file in files:
        with suppress(RemoteEntryNotFoundError):
            hf_hub_download(model, file, tqdm_class=_Report)
        print(0, 0, flush=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:  # The hub passes on its HTTP library's errors, which share no base class.
        print(type(error).__name__)
        sys.exit(1)
