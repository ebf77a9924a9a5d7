"""Where tasks run and how many at once, as a master's URL and Spark's settings say."""

import os
import re
from collections.abc import Callable

from addcomp_spark import machine

# Dynamic allocation often has no ceiling. More executors than this still find work in a large corpus,
# since a task's size is bounded.
_MAX_ASSUMED = 128


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def is_local(master: str) -> bool:
    return re.fullmatch(r"local(\[.*\])?", master) is not None


def local_cores(master: str) -> int:
    """How many tasks a local master runs at once, such as 4 for local[4]."""
    if named := re.match(r"local\[(\d+)", master):
        return max(1, int(named[1]))
    return 1 if master == "local" else machine.cores()


def expected_cores(present: int, setting: Callable[[str, None], str | None]) -> int:
    """The cores that are there, or those asked for if they are more, since executors may have yet to join."""

    def number(key: str, default: int) -> int:
        return int(setting(f"spark.{key}", None) or default)

    if number("default.parallelism", 0) or (setting("spark.master", None) or "").startswith("local["):
        return present
    per_executor = number("executor.cores", 1)
    if ceiling := number("cores.max", 0):
        asked = ceiling
    elif (setting("spark.dynamicAllocation.enabled", None) or "").lower() == "true":
        asked = min(_MAX_ASSUMED, per_executor * number("dynamicAllocation.maxExecutors", _MAX_ASSUMED))
    else:
        asked = per_executor * number("executor.instances", 0)
    return max(1, max(present, asked) // number("task.cpus", 1))
