"""Running the checks, each as a stage of its own, and giving the verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError, name_list, require_at_least
from addcomp_spark.papers.diagnostics import chi_square, claims, independence, norms, sizes, tails, zipf
from addcomp_spark.papers.diagnostics.study import Study
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import Output, RunStore, Stage


@dataclass(frozen=True)
class Check:
    title: str
    run: Callable[[Study], Output]
    # It uses those of these kinds that the run has, and needs one of them.
    kinds: tuple[str, ...] = ()
    is_seeded: bool = False
    # Set when the check gains a figure. A stored check of another version is made again.
    version: int | None = None

    def skip_reason(self, study: Study) -> str | None:
        return study.skip_reason(self.kinds[0]) if self.kinds and not study.usable(*self.kinds) else None


CHECKS = {
    "zipf": Check("Fitting Zipf's law", zipf.check_zipf),
    "independence": Check(
        "Testing independence", independence.check_independence, ("word", "unordered"), is_seeded=True
    ),
    "tails": Check("Fitting power-law tails", tails.check_tails, tails.KINDS, version=2),
    "chi-square": Check("Testing tails by χ²", chi_square.check_chi_square, ("word",)),
    "norms": Check("Measuring norms against λ", norms.check_norms, ("unordered",)),
    "sizes": Check("Measuring norms against corpus size", sizes.check_sizes, is_seeded=True),
}


def diagnose(
    run: PathLike,
    *,
    checks: str | Sequence[str] | None = None,
    seed: int = 0,
    overwrite: bool = False,
    spark: Session = None,
) -> dict[str, Any]:
    """Test the theory on a counted run. Return the ``figures`` of each check, and the ``verdicts``.

    By default it makes every check that the run allows, and the verdicts say why the others are missing.
    ``overwrite`` allows checks that were made with another seed to be replaced.
    """
    chosen = list(CHECKS) if checks is None else name_list("check", checks, CHECKS)
    require_at_least("--seed", seed, 0)
    study = Study(Counts(RunStore.open(run, spark)), seed)
    stages = {}
    for name in chosen:
        if not (skip_reason := CHECKS[name].skip_reason(study)):
            stages[name] = _stage(study, name)
            if CHECKS[name].is_seeded:
                study.counts.store.is_current(stages[name], overwrite=overwrite)  # Raises before any work.
        elif checks is None:
            progress.log.warning("The check %s is left out. %s", name, skip_reason)
        else:
            raise InputError(f"The check {name} cannot run. {skip_reason}")
    figures = {
        name: study.counts.store.ensure_tables(stage, partial(CHECKS[name].run, study), overwrite=True)
        for name, stage in stages.items()
    }
    return {"figures": figures, "verdicts": [row for row in _store_verdicts(study) if row["check"] in chosen]}


def _stage(study: Study, name: str) -> Stage:
    check = CHECKS[name]
    needs = [layout.LEXICON, *study.counts.stages(*study.usable(*check.kinds))]
    settings = {"seed": study.seed} if check.is_seeded else {}
    if check.version:
        settings["version"] = check.version
    return Stage(_folder(name), check.title, settings, needs)


def _store_verdicts(study: Study) -> list[dict[str, Any]]:
    """On all the checks that the run holds by now, and on those that it cannot hold."""
    store = study.counts.store
    figures = {
        name: store.stats(_folder(name))
        for name, check in CHECKS.items()
        if store.has(_folder(name)) and store.settings(_folder(name)).get("version") == check.version
    }
    rows = [
        claim.evaluate(study, figures)
        for claim in claims.CLAIMS
        if claim.check in figures or CHECKS[claim.check].skip_reason(study)
    ]
    stage = Stage(_folder("verdicts"), "Giving verdicts", needs=list(map(_folder, figures)), is_quiet=True)
    store.ensure_tables(stage, lambda: Output({"": pa.Table.from_pylist(rows, claims.SCHEMA)}, {}))
    return rows


def _folder(name: str) -> str:
    return f"{layout.DIAGNOSTICS}/{name}"
