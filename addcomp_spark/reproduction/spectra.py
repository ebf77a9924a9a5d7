"""More singular values than an embedding keeps, for Figure 15."""

import pyarrow as pa

from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.factors import Task
from addcomp_spark.embeddings.svd import singular_values
from addcomp_spark.reproduction.plan import RECIPES
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats

_SETTINGS = {"scheme": "ordinary", "dim": 800, "oversample": 200, "power_iterations": 2, "seed": 0}


def store_spectrum(counts: Counts, name: str) -> pa.Table:
    task = Task(counts, _SETTINGS | RECIPES[name])

    def build(folder: Location) -> Stats:
        write_table(folder / layout.part(0), values := singular_values(task))
        return {"values": len(values)}

    title = f"Finding the singular values of {name}"
    stage = Stage(f"{layout.SPECTRA}/{name}", title, task.settings, counts.stages(*task.word_kinds))
    counts.store.ensure(stage, build, overwrite=True)
    return counts.store.table(stage.name)
