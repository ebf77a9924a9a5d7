"""Drawing from a Pitman-Yor process, and comparing the draws with the theory."""

from math import inf
from typing import Any

import numpy as np
import pyarrow as pa

from addcomp_spark import machine
from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.papers.simulation import limits
from addcomp_spark.papers.simulation.pitman_yor import (
    Parameters,
    hierarchical,
    modified_hierarchical,
    pitman_yor,
)
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import Output, RunStore, Stage, Stats

_HIERARCHICAL = {"hpy": hierarchical, "mhpy": modified_hierarchical}
PROCESSES = ("py", *_HIERARCHICAL)
DEFAULT_DRAWS = 1_000_000
DEFAULT = Parameters(alpha=0.9, theta=1.0)
DEFAULT_BASE = Parameters(alpha=0.8, theta=100.0)
_BYTES_PER_DRAW = 64
_TABLES = ("growth", "ranked", "tails")


def simulate(
    process: str,
    *,
    draws: int = DEFAULT_DRAWS,
    alpha: float = DEFAULT.alpha,
    theta: float = DEFAULT.theta,
    base_alpha: float = DEFAULT_BASE.alpha,
    base_theta: float = DEFAULT_BASE.theta,
    seed: int = 0,
    run: PathLike | None = None,
    spark: Session = None,
) -> dict[str, Any]:
    """Draw from ``py``, ``hpy`` or ``mhpy``. The base parameters are the paper's α₂ and θ₂.

    ``sequence`` holds the draws as arrays. ``growth`` and ``ranked`` test Theorems 3 and 4, on the references
    if the process has any, and ``tails`` tests assumption B2. A ``run`` keeps those three for its report.
    """
    require_choice("process", process, PROCESSES)
    require_at_least("--seed", seed, 0)
    _check_size(draws)
    own, base = _checked("--", alpha, theta), _checked("--base-", base_alpha, base_theta)
    store = None if run is None else RunStore.open(run, spark)
    result = _draw(process, int(draws), own, base, np.random.default_rng(seed))
    if store:
        bases = {"base_alpha": base_alpha, "base_theta": base_theta} if process in _HIERARCHICAL else {}
        settings = {"process": process, "draws": int(draws), "alpha": alpha, "theta": theta, **bases}
        _store(store, settings | {"seed": seed}, {name: result[name] for name in _TABLES})
    return {"process": process, **result}


def _draw(
    process: str, draws: int, own: Parameters, base: Parameters, rng: np.random.Generator
) -> dict[str, Any]:
    if process not in _HIERARCHICAL:
        words = pitman_yor(draws, own, rng)
        return {"sequence": {"word": words}, **_theorems(words, own.alpha), "tails": []}
    drawn = _HIERARCHICAL[process](draws, own, base, rng)
    return {
        "sequence": {"word": drawn.words, "is_new_reference": drawn.is_new_reference},
        **_theorems(drawn.words[drawn.is_new_reference], base.alpha),
        "tails": limits.tails(drawn, own.alpha),
    }


def _store(store: RunStore, settings: dict[str, Any], tables: Stats) -> None:
    """Each choice of settings is a stage of its own, numbered in order."""
    filled = {name: pa.Table.from_pylist(rows) for name, rows in tables.items() if rows}
    with store.writing():
        known = store.stages(layout.SIMULATIONS)
        new = f"{layout.SIMULATIONS}/{len(known) + 1}-{settings['process']}"
        name = next((name for name in known if store.settings(name) == settings), new)
        stage = Stage(name, "Storing the simulation", settings, is_quiet=True)
        store.ensure_tables(stage, lambda: Output(filled, tables))


def _theorems(words: np.ndarray, alpha: float) -> dict[str, Any]:
    return {"growth": limits.growth(words, alpha), "ranked": limits.ranked(words, alpha)}


def _check_size(draws: int) -> None:
    require_at_least("--draws", draws, 1)
    if draws > (limit := min(machine.memory() // _BYTES_PER_DRAW, np.iinfo(np.int32).max)):
        raise InputError(
            f"There is room for {limit:,} draws, not {draws:,}. Lower --draws, or raise --memory."
        )


def _checked(prefix: str, alpha: float, theta: float) -> Parameters:
    if not 0 < alpha < 1:
        raise InputError(f"{prefix}alpha must lie between 0 and 1, not {alpha}.")
    if not -alpha < theta < inf:
        raise InputError(f"{prefix}theta must be a number above {-alpha}, which is −α, not {theta}.")
    return Parameters(float(alpha), float(theta))
