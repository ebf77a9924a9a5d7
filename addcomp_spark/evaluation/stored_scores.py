"""Results in a run: one stage for each data set and group of systems."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.results import RESULT_SCHEMA
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats, digest

Scores = list[dict[str, Any]]


def comparison_stage(
    dataset: str, systems: Sequence[str], settings: Mapping[str, Any], needs: Sequence[str]
) -> Stage:
    """Scores depend on the company, through the items that all cover, so each group has its own stage."""
    readable = re.sub(r"[^a-z0-9]+", "-", dataset.lower())[-40:].strip("-") or "dataset"
    name = f"{layout.EVALUATION}/{readable}-{digest([dataset, sorted(systems)])[:8]}"
    settings = {"dataset": dataset, "systems": list(systems), **settings}
    return Stage(name, f"Scoring {dataset}", settings, list(dict.fromkeys(needs)), is_quiet=True)


def stored_rows(store: RunStore, stage: Stage) -> Scores | None:
    """None too if they were stored without the scores over every item."""
    if not store.is_current(stage, overwrite=True):
        return None
    table = store.table(stage.name)
    return table.to_pylist() if "score_all" in table.column_names else None


def store_rows(store: RunStore, results: Sequence[tuple[Stage, Scores]]) -> None:
    """A run that is read-only or busy costs a warning, and not the scores."""
    try:
        for stage, rows in results:
            store.ensure(stage, partial(_write, rows), overwrite=True)
    except (InputError, OSError) as error:
        progress.log.warning("The scores were not stored in the run: %s", error)


def _write(rows: Scores, folder: Location) -> Stats:
    write_table(folder / layout.part(0), pa.Table.from_pylist(rows, RESULT_SCHEMA))
    return {"scores": len(rows)}


def stored_comparisons(store: RunStore) -> list[Scores]:
    """The rows of each stage, oldest first, unless a later one has the same data set and all its systems."""
    stages = store.stages(layout.EVALUATION)
    settings = [store.settings(stage) for stage in stages]
    return [
        store.table(stage).to_pylist()
        for index, (stage, own) in enumerate(zip(stages, settings, strict=True))
        if not any(
            later["dataset"] == own["dataset"] and set(later["systems"]) >= set(own["systems"])
            for later in settings[index + 1 :]
        )
    ]
