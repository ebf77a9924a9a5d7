"""The one rule for where work runs: on the driver's threads if it is small, and otherwise on Spark."""

from dataclasses import dataclass
from math import inf

from addcomp_spark import machine, progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.engine.threads import ThreadEngine
from addcomp_spark.errors import require_choice

SETTING = "spark.addcomp.measureOn"


@dataclass
class Work:
    """A kind of work, and how much of it the driver takes on."""

    # The most where Spark is local. It then has the driver's cores, and takes seconds to start.
    local_limit: float
    # The most for each of the driver's cores where there is a cluster.
    cluster_limit: float = 0
    # How many times the driver's work the executors need. Above 1, the user may choose with ``SETTING``.
    spark_cost: float = 1
    holds_gil: bool = False


READING = Work(local_limit=256 << 20, holds_gil=True)  # bytes of a corpus
HASHING = Work(local_limit=1 << 30, cluster_limit=256 << 20)  # bytes on a local disk
COUNTING = Work(local_limit=5_000_000)  # tokens, in a scan whose shuffle grows with them
SEARCHING = Work(local_limit=inf)  # tokens, in a scan that finds little
INDEXING = Work(local_limit=120_000_000)  # tokens, whose postings the driver then holds
MEASURING = Work(local_limit=inf, cluster_limit=100_000_000, spark_cost=1.5)  # cells of stored counts


def choose_engine(spark: SparkEngine, work: Work, size: float) -> Engine:
    """The engine for ``size`` units of the work. Choosing the driver starts no session."""
    suits_driver = _weigh_costs if work.spark_cost > 1 else _is_small
    if not suits_driver(spark, work, size):
        return spark
    return ThreadEngine(1) if work.holds_gil else spark.driver()


def _is_small(spark: SparkEngine, work: Work, size: float) -> bool:
    return size <= (work.cluster_limit * machine.cores() if spark.is_cluster else work.local_limit)


def _weigh_costs(spark: SparkEngine, work: Work, size: float) -> bool:
    """Whether the driver is the better choice. On a cluster, the choice is announced."""
    requested = require_choice(SETTING, spark.setting(SETTING) or "auto", ("auto", "driver", "executors"))
    if requested == "auto" and not spark.is_cluster:
        return _is_small(spark, work, size)
    own = machine.cores()
    if requested != "auto":
        chosen, reason = requested, f"as {SETTING} asks"
    elif _is_small(spark, work, size):
        chosen, reason = "driver", f"whose {own} cores suffice"
    elif spark.cores <= work.spark_cost * own:
        chosen, reason = "driver", f"which has {own} cores to the executors' {spark.cores}"
    else:
        chosen, reason = "executors", f"which have {spark.cores} cores to the driver's {own}"
    progress.log.info("Working through %s counts on the %s, %s", f"{size:,}", chosen, reason)
    return chosen == "driver"
