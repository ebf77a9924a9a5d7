"""The cores and memory that this process may use."""

import os
import re
from pathlib import Path

import psutil

from addcomp_spark.errors import InputError

GIB = 1 << 30
# What a task of the counter peaks at, with its share of the JVM's heap.
BYTES_PER_TASK = GIB
# The share of the memory that is for the partitions under way on the driver.
WORKING_SHARE = 0.25
# What the libraries and an idle local Spark take.
_IDLE_BYTES = 2 * GIB
_LEAST_HELD_SHARE = 0.15
MEMORY_VARIABLE = "ADDCOMP_MEMORY"
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def cores() -> int:
    """Within the process's affinity and a container's quota."""
    import loky  # It is slow to import, and most queries never ask.

    return loky.cpu_count()


def memory() -> int:
    """Bytes for the whole process tree: what the user allows, or else half of the machine or container."""
    if allowed := os.environ.get(MEMORY_VARIABLE):
        return parse_size(allowed)
    limits = [Path(file).read_text().strip() for file in _CGROUP_LIMITS if os.access(file, os.R_OK)]
    return min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdigit())]) // 2


def memory_to_hold() -> float:
    """Bytes for a matrix that the driver holds throughout a stage."""
    return max(memory() * (1 - WORKING_SHARE) - _IDLE_BYTES, memory() * _LEAST_HELD_SHARE)


def is_memory_tight() -> bool:
    """Whether an idle Spark would take some of what ``memory_to_hold`` allows."""
    return memory() * (1 - WORKING_SHARE - _LEAST_HELD_SHARE) < _IDLE_BYTES


def release_memory() -> None:
    """Allocators keep what was freed for its next use, which an idle process never comes to."""
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()  # That of C, and so of NumPy.


def format_size(size: float) -> str:
    return f"{size / GIB:.1f} GiB" if size >= GIB else f"{size / (1 << 20):.0f} MiB"


def parse_size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mgt])(?:i?b)?", text.strip().lower())
    if not match or not float(match[1]):
        raise InputError(f"{text!r} is not an amount of memory. Write it like 6g or 1500m.")
    return int(float(match[1]) * 1024 ** "bkmgt".index(match[2]))
