"""The cores and memory that this process may use."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import psutil

from addcomp_spark.errors import InputError

GIB = 1 << 30
# What a task of the counter peaks at, with its share of the JVM's heap.
BYTES_PER_TASK = GIB
# The share of the memory that is for the partitions under way on the driver.
WORKING_SHARE = 0.25
# The least that a job takes on the driver alone, and with a local Spark.
MIN_BYTES, MIN_BYTES_WITH_SPARK = 700 << 20, 1400 << 20
# What the libraries and an idle local Spark take.
_IDLE_BYTES = 2 * GIB
_MIN_HELD_SHARE = 0.15
MEMORY_VARIABLE = "ADDCOMP_MEMORY"
_OWN_CGROUPS, _CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def cores() -> int:
    """Within the process's affinity and a container's quota."""
    import loky  # It is slow to import, and most queries never ask.

    return loky.cpu_count()


def memory() -> int:
    """Bytes for the whole process tree: what the user allows, or else half of the machine or container."""
    if allowed := os.environ.get(MEMORY_VARIABLE):
        return parse_size(allowed)
    return _installed_memory() // 2


def require_memory(needed: float, what: str, remedy: str = "") -> None:
    """Refuse work that would exceed --memory, or without that the whole machine."""
    is_named = bool(os.environ.get(MEMORY_VARIABLE))
    if needed > (limit := memory() if is_named else _installed_memory()):
        owner, more = ("--memory is", "Raise it") if is_named else ("this machine has", "Use a larger one")
        raise InputError(
            f"{what} needs about {format_size(needed)}, and {owner} {format_size(limit)}. {more}{remedy}."
        )


def _installed_memory() -> int:
    return min([psutil.virtual_memory().total, *_cgroup_limits()])


def _cgroup_limits() -> Iterator[int]:
    """Those of this process's control group and of each group above it, in cgroups of version 2 or 1."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else []:
        _, controllers, own = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, name = ("memory", "memory.limit_in_bytes") if controllers else ("", "memory.max")
        group = Path(own.lstrip("/"))
        for file in (_CGROUP_ROOT / mount / folder / name for folder in (group, *group.parents)):
            if os.access(file, os.R_OK) and (limit := file.read_text().strip()).isdigit():
                yield int(limit)


def memory_to_hold() -> float:
    """Bytes for a matrix that the driver holds throughout a stage."""
    return max(memory() * (1 - WORKING_SHARE) - _IDLE_BYTES, memory() * _MIN_HELD_SHARE)


def is_memory_tight() -> bool:
    """Whether an idle Spark would take some of what ``memory_to_hold`` allows."""
    return memory() * (1 - WORKING_SHARE - _MIN_HELD_SHARE) < _IDLE_BYTES


def release_memory() -> None:
    """Allocators keep what was freed for its next use, which an idle process never comes to."""
    import pyarrow as pa

    # The system's pool is that of C, and so of NumPy. Arrow's own comes last, and stays the default.
    for pool in (pa.system_memory_pool(), pa.default_memory_pool()):
        pa.set_memory_pool(pool)  # PyArrow releases the default pool, whichever pool is asked.
        pool.release_unused()


def format_size(size: float) -> str:
    return f"{size / GIB:.1f} GiB" if size >= GIB else f"{size / (1 << 20):.0f} MiB"


def parse_size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mgt])(?:i?b)?", text.strip().lower())
    if not match or not float(match[1]):
        raise InputError(f"{text!r} is not an amount of memory. Write it like 6g or 1500m.")
    return int(float(match[1]) * 1024 ** "bkmgt".index(match[2]))
