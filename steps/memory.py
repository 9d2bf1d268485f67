"""How much memory there is, and letting chunks of work reuse each other's."""

import ctypes
import platform
from pathlib import Path

_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By the controllers that a line of the first file names: none in version 2 of control groups.
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def memory_limit() -> int:
    """The machine's bytes, or fewer where a container or any other control group above this process sets a limit."""
    import psutil

    limits = [psutil.virtual_memory().total]
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else []:
        _, controller, group = line.split(":", 2)
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents) if controller in _LIMIT_FILES else ():
            file = _GROUPS / controller / folder / _LIMIT_FILES[controller]
            if file.exists() and (limit := file.read_text().strip()).isdecimal():
                limits.append(int(limit))
    return min(limits)


def keep_freed_memory() -> None:
    """glibc would return scratch space to the kernel after every use, and then fault it in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for parameter, megabytes in ((trim_threshold, 256), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(parameter, megabytes << 20)
