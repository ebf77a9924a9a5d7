"""The paper's assumptions and claims, each with a figure that tests it and a rule that decides.

The paper gives no such rules. These put its words into numbers, and are the same for every corpus.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import Any

import pyarrow as pa

from addcomp_spark.papers.diagnostics.study import Study
from addcomp_spark.storage.store import Stats

_TEXT = pa.string()
SCHEMA = pa.schema(
    {"check": _TEXT, "claim": _TEXT, "measure": _TEXT, "value": pa.float64(), "paper": _TEXT, "rule": _TEXT}
    | {"holds": pa.bool_(), "note": _TEXT}
)
_TOO_SMALL = "The corpus is too small for this figure."


@dataclass(frozen=True)
class Claim:
    figure: str  # The check, and the keys that lead to the figure among its statistics.
    statement: str
    measure: str
    paper: str
    low: float = -inf
    high: float = inf
    kinds: tuple[str, ...] = ()

    @property
    def check(self) -> str:
        return self.figure.partition("/")[0]

    @property
    def rule(self) -> str:
        if self.low == -inf:
            return f"≤ {self.high:g}"
        return f"≥ {self.low:g}" if self.high == inf else f"{self.low:g} to {self.high:g}"

    def evaluate(self, study: Study, figures: Mapping[str, Stats]) -> dict[str, Any]:
        value: Any = figures
        for key in self.figure.split("/"):
            value = (value or {}).get(key)
        note = next(filter(None, map(study.skip_reason, self.kinds)), _TOO_SMALL) if value is None else None
        holds = None if value is None else self.low <= value <= self.high
        row = (self.check, self.statement, self.measure, value, self.paper, self.rule, holds, note)
        return dict(zip(SCHEMA.names, row, strict=True))


_WORDS, _PHRASES, _BOTH = ("word",), ("unordered",), ("word", "unordered")
# fmt: off
CLAIMS = (
    Claim("zipf/exponent", "A: Zipf's law", "exponent", "1 (assumed)", 0.8, 1.2),
    Claim("zipf/r_squared", "A: the log-log graph is straight", "R²", "1 (assumed)", low=0.95),
    Claim("independence/panels/words/median_size", "B1: contexts of words are weakly correlated",
          "median |ρ|", "about 0.2", high=0.3, kinds=_WORDS),
    Claim("independence/panels/bigrams/median_size", "B1: contexts of bigrams are weakly correlated",
          "median |ρ|", "about 0.1", high=0.3, kinds=_PHRASES),
    Claim("independence/panels/bigrams/not_rejected", "B1: they are strictly independent",
          "share with p > 0.01", "rejected", low=0.95, kinds=_PHRASES),
    Claim("independence/panels/exclusions/median", r"C: s/t\s and t/s\t are not positively correlated",
          "median ρ", "about −0.2", high=0.05, kinds=_BOTH),
    Claim("independence/panels/phrase/positive", r"C: s/t\s and {st} are positively correlated",
          "share with ρ > 0", "positive", low=0.9, kinds=_BOTH),
    *(
        Claim(f"tails/kinds/{kind}/pooled_alpha", f"B2: tails of index 1, {kind} targets",
              "pooled α", "a little over 1", 0.67, 1.5, kinds=(kind,))
        for kind in ("word", "unordered", "ordered")
    ),
    Claim("chi-square/pass_rate", "B2: most context words have such a tail",
          "χ² pass rate", "0.16", low=0.5, kinds=_WORDS),
    Claim("norms/least_near_one", "Norms stay near 1 while λ < 0.5",
          "least share in 1 ± 0.1", "most", low=0.5, kinds=_PHRASES),
    Claim("norms/growth", "Norms spread as λ nears 1",
          "sd at λ = 1 over λ = 0", "about 5", low=3, kinds=_PHRASES),
    Claim("sizes/change", "Norms converge as the corpus grows",
          "sd, largest over smallest", "a little under 1", high=1),
)
# fmt: on
