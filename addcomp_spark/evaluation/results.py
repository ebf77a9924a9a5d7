"""Scores as every task reports them, and their stages: one for each data set and group of systems."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import Output, RunStore, Stage, digest

# The section that holds a whole data set.
ALL = "all"
SPEARMAN = "spearman"
AUC = "auc"
ACCURACY = "accuracy"
NDCG = "ndcg@10"

Scores = list[dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class Result:
    dataset: str  # The file's name.
    task: str  # Such as "word similarity" or "compositionality".
    section: str = ALL
    system: str  # What was scored: an embedding, a file of vectors or a baseline.
    measure: str = SPEARMAN
    # The score is None if it is undefined. ``low`` and ``high`` bound its 95% bootstrap interval.
    score: float | None
    low: float | None
    high: float | None
    covered: int  # The items scored: those that all the compared systems cover.
    total: int
    covered_alone: int | None = None  # The items that this system covers, whatever the others do.
    seeds: int = 1
    sd: float | None = None  # Over the seeds.
    # The same measure over every item, covered or not.
    score_all: float | None = None
    low_all: float | None = None
    high_all: float | None = None

    def row(self) -> dict[str, Any]:
        return asdict(self) | {"covered_alone": self.covered_alone or self.covered}


_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("dataset", "task", "section", "system", "measure")),
        *((name, pa.float64()) for name in ("score", "low", "high")),
        *((name, pa.int64()) for name in ("covered", "total", "covered_alone", "seeds")),
        *((name, pa.float64()) for name in ("sd", "score_all", "low_all", "high_all")),
    ]
)


def comparison_stage(
    dataset: str, systems: Sequence[str], settings: Mapping[str, Any], needs: Sequence[str]
) -> Stage:
    """Scores use the items that all systems cover, so each group of systems has its own stage."""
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
            store.ensure_tables(stage, partial(_as_output, rows), overwrite=True)
    except (InputError, OSError) as error:
        progress.log.warning("The scores were not stored in the run: %s", error)


def _as_output(rows: Scores) -> Output:
    return Output({"": pa.Table.from_pylist(rows, _SCHEMA)}, {})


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
