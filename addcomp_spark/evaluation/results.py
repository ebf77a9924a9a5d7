"""One score, in the shape that every task reports and the run stores."""

from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

# The section that holds a whole data set.
ALL = "all"
SPEARMAN, AUC, ACCURACY = "spearman", "auc", "accuracy"
NDCG = "ndcg@10"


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


RESULT_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("dataset", "task", "section", "system", "measure")),
        *((name, pa.float64()) for name in ("score", "low", "high")),
        *((name, pa.int64()) for name in ("covered", "total", "covered_alone", "seeds")),
        *((name, pa.float64()) for name in ("sd", "score_all", "low_all", "high_all")),
    ]
)
