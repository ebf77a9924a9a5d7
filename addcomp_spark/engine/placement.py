"""Whether the driver or the executors work through a run's stored partitions."""

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import require_choice

SETTING = "spark.addcomp.measureOn"
# About half a minute of one core's work. Below it, a shuffle would cost what the executors save.
DRIVER_CELLS_PER_CORE = 100_000_000
# With their shuffle, the executors need about so many times the work that the driver does.
_EXECUTORS_COST = 3


def choose_executors(engine: SparkEngine, cells: int) -> Engine | None:
    """The executors, or None for the driver, to measure matrices of so many cells. A choice is announced."""
    wish = require_choice(SETTING, engine.setting(SETTING) or "auto", ("auto", "driver", "executors"))
    if wish == "auto" and not engine.is_cluster:
        return None
    own = machine.cores()
    if wish != "auto":
        chosen, reason = wish, f"as {SETTING} asks"
    elif cells <= own * DRIVER_CELLS_PER_CORE:
        chosen, reason = "driver", f"whose {own} cores suffice"
    elif (cores := engine.cores) <= _EXECUTORS_COST * own:
        chosen, reason = "driver", f"which has {own} cores to the executors' {cores}"
    else:
        chosen, reason = "executors", f"which have {cores} cores to the driver's {own}"
    progress.log.info("Working through %s counts on the %s, %s", f"{cells:,}", chosen, reason)
    return engine if chosen == "executors" else None
