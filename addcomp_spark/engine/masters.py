"""What a master's URL, and the way this process was started, say about where tasks run."""

import os
import re

from addcomp_spark import machine


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def is_local(master: str) -> bool:
    return re.fullmatch(r"local(\[.*\])?", master) is not None


def local_cores(master: str) -> int:
    """How many tasks a local master runs at once, such as 4 for local[4]."""
    if named := re.match(r"local\[(\d+)", master):
        return max(1, int(named[1]))
    return 1 if master == "local" else machine.cores()
