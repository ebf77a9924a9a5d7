"""The generalised Zipf law, target by target: power-law fits, and the ranked ratios of Figures 6 and 7."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark import machine, progress
from addcomp_spark.engine.threads import thread_map
from addcomp_spark.papers.diagnostics.power_law import PowerLaw, fit_power_law
from addcomp_spark.papers.diagnostics.study import Study, log_spaced_ranks, plain_table
from addcomp_spark.papers.diagnostics.tail_index import MIN_EXPECTED, pooled_index
from addcomp_spark.papers.diagnostics.zipf import fit_line
from addcomp_spark.storage.store import Output, Stats

KINDS: tuple[str, ...] = ("word", "unordered", "ordered")
# Figure 7 shows the words that stand this far down the lexicon.
_EXAMPLE_DEPTHS = (0.02, 0.2)

# A target's fit, and its ratios at the chosen ranks, with NaN past the last.
Measured = tuple[PowerLaw, np.ndarray]


def check_tails(study: Study) -> Output:
    ranks = log_spaced_ranks(len(study.counts.lexicon))
    tables: dict[str, list[pa.Table]] = {"fits": [], "ranked": []}
    figures = {}
    for kind in progress.in_turn(study.usable(*KINDS)):
        laws, rows = zip(*_measure_kind(study, kind, ranks), strict=True)
        fits = {
            name: np.array(column)
            for name, column in zip(PowerLaw._fields, zip(*laws, strict=True), strict=True)
        }
        ratios, in_tail = np.array(rows), ranks <= fits["tail"][:, None]
        targets = study.counts.targets(kind).to_table(study.counts.lexicon)
        names = {name: targets[name] for name in ("s", "t", "count")}
        tables["fits"].append(plain_table(kind=pa.repeat(kind, len(laws)), **names, **fits))
        tables["ranked"].append(ranked := _ranked(kind, ranks, ratios, in_tail))
        if kind == "word":
            tables["examples"] = list(_examples(study, ranks, ratios, in_tail))
        if in_tail.any():
            pooled = pooled_index(part.data for part in study.ratios(kind, MIN_EXPECTED))
            figures[kind] = _summary(fits, ranked) | {"pooled_alpha": pooled}
    return Output({name: pa.concat_tables(parts) for name, parts in tables.items()}, {"kinds": figures})


def _measure_kind(study: Study, kind: str, ranks: np.ndarray) -> Iterator[Measured]:
    done, total = 0, study.counts.matrix(kind).shape[0]
    for ratios in study.ratios(kind):
        batches = np.array_split(np.arange(ratios.shape[0]), 4 * machine.cores())
        for measured in thread_map(partial(_measure, ratios, ranks), batches):
            yield from measured
        progress.advance(done := done + ratios.shape[0], total)


def _measure(ratios: csr_array, ranks: np.ndarray, rows: np.ndarray) -> list[Measured]:
    measured = []
    for row in rows:
        ascending = np.sort(ratios.data[ratios.indptr[row] : ratios.indptr[row + 1]])
        largest, reached = np.full(len(ranks), np.nan), ranks[ranks <= len(ascending)]
        largest[: len(reached)] = ascending[-reached]
        measured.append((fit_power_law(ascending), largest))
    return measured


def _ranked(kind: str, ranks: np.ndarray, ratios: np.ndarray, in_tail: np.ndarray) -> pa.Table:
    """Figure 6: at each rank, the mean and deviation over the targets whose tail is that long."""
    targets = in_tail.sum(axis=0)
    reached = targets > 0
    ratios, in_tail = ratios[:, reached], in_tail[:, reached]
    return plain_table(
        kind=pa.repeat(kind, reached.sum()),
        rank=ranks[reached],
        targets=targets[reached],
        mean=ratios.mean(axis=0, where=in_tail),
        sd=ratios.std(axis=0, where=in_tail),
    )


def _examples(study: Study, ranks: np.ndarray, ratios: np.ndarray, in_tail: np.ndarray) -> Iterator[pa.Table]:
    for word in sorted({int(depth * len(ratios)) for depth in _EXAMPLE_DEPTHS}):
        seen = ~np.isnan(ratios[word])
        yield plain_table(
            word=pa.repeat(study.counts.lexicon.words[word], seen.sum()),
            rank=ranks[seen],
            ratio=ratios[word, seen],
            in_tail=in_tail[word, seen],
        )


def _summary(fits: dict[str, np.ndarray], ranked: pa.Table) -> Stats:
    fitted = fits["tail"] > 0
    # Further out, the mean is over a few targets that are unlike the rest.
    common = ranked.filter(ranked["targets"].to_numpy() >= fitted.sum() / 2)
    return {
        "targets": len(fitted),
        "fitted": fitted.sum(),
        **{name: np.median(values[fitted]) for name, values in fits.items()},
        "slope": fit_line(common["rank"].to_numpy(), common["mean"].to_numpy())[0],
    }
