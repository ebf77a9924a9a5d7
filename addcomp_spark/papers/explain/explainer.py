"""What explanations of paraphrases and of analogies share: their options, and how they are stored."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import regex

from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.papers.explain.error_terms import Distributions
from addcomp_spark.papers.explain.picks import WordSet
from addcomp_spark.papers.explain.questions import Questions
from addcomp_spark.papers.explain.set_counts import SetCounts
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats, digest

# An even mixture, as Tian's p + 1/n is.
DEFAULT_SMOOTHING = 0.5
# With the default window, two words that co-occur about 20 times.
DEFAULT_MIN_PICKS = 100
EXPLAINED, TOO_RARE, UNKNOWN_WORD, REPEATED_WORD = "explained", "too rare", "unknown word", "repeated word"
_MIN_SMOOTHING = 1e-6
_MAX_NAME_LENGTH = 40

Row = dict[str, Any]
Tables = dict[str, pa.Table]


@dataclass(frozen=True)
class ExplainOptions:
    smoothing: float
    min_picks: int

    def __post_init__(self) -> None:
        require_at_least("--min-picks", self.min_picks, 1)
        if not _MIN_SMOOTHING <= self.smoothing < 1:
            raise InputError(
                f"--smoothing must be from {_MIN_SMOOTHING:g} up to below 1, not {self.smoothing}."
            )


@dataclass(frozen=True)
class Explainer:
    questions: Questions
    set_counts: SetCounts
    options: ExplainOptions

    @cached_property
    def model(self) -> Distributions:
        return Distributions(self.set_counts.word_totals, self.options.smoothing)

    def status(self, *sets: WordSet) -> str:
        return EXPLAINED if min(map(self.set_counts.picks, sets)) >= self.options.min_picks else TOO_RARE

    def store(
        self, group: str, work: Callable[[], Tables], settings: Mapping[str, Any], needs: Sequence[str] = ()
    ) -> dict[str, Any]:
        """The statistics and the tables. A stage is named for all that made it, so none is replaced."""
        counts, questions = self.set_counts.counts, self.questions
        settings = {
            "smoothing": float(self.options.smoothing),
            "min_picks": int(self.options.min_picks),
            **settings,
        }
        slug = "-".join(regex.findall(r"\w+", questions.name))[:_MAX_NAME_LENGTH].lstrip("_") or group
        name = f"{layout.EXPLANATIONS}/{group}/{slug}-{digest([asdict(questions), settings])[:12]}"

        def build(folder: Location) -> Stats:
            tables = work()
            for key, table in tables.items():
                write_table(folder / key / layout.part(0), table)
            statuses = tables["items"]["status"].to_pylist()
            sizes = {status: statuses.count(status) for status in dict.fromkeys([EXPLAINED, *statuses])}
            return {
                "name": questions.name,
                "is_typed": questions.is_typed,
                "statuses": sizes,
                "tables": list(tables),
            }

        stage = Stage(
            name,
            f"Explaining {questions.name}",
            settings,
            [self.set_counts.stage, *counts.stages("word"), *needs],
        )
        stats = counts.store.ensure(stage, build)
        tables = {key: counts.store.table(f"{name}/{key}") for key in stats["tables"]}
        return {"name": questions.name, "stage": name, **settings, "statuses": stats["statuses"], **tables}


def schema(**columns: Sequence[str]) -> pa.Schema:
    """From the names of the columns of each type."""
    return pa.schema([(name, pa.type_for_alias(type_)) for type_, names in columns.items() for name in names])
