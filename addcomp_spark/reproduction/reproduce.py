"""The two runs behind the paper's figures and tables, and the files that show them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import pyarrow as pa

from addcomp_spark.api.count import count_corpus
from addcomp_spark.bias.measure import measure_bias
from addcomp_spark.corpus.ingest import Corpus
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.counting.kinds import DEFAULT_WINDOW
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.factors import Task
from addcomp_spark.embeddings.svd import singular_values
from addcomp_spark.embeddings.train import embed
from addcomp_spark.errors import require_at_least
from addcomp_spark.evaluation.evaluate import evaluate
from addcomp_spark.papers.diagnostics.checks import diagnose
from addcomp_spark.report.write import write_report
from addcomp_spark.reproduction import plan
from addcomp_spark.reproduction.datasets import ANALOGIES, PHRASES, find_datasets
from addcomp_spark.reproduction.files import write_comparison
from addcomp_spark.reproduction.outline import Reproduction
from addcomp_spark.run import Run
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.store import Output, RunStore, Stage


def reproduce(
    corpus: Corpus,
    out: PathLike,
    *,
    datasets: PathLike | None = None,
    seeds: int = 1,
    min_count: int | None = None,
    window: int = DEFAULT_WINDOW,
    overwrite: bool = False,
    spark: Session = None,
    **reading: Any,
) -> dict[str, Any]:
    """Make Figures 4–15 and Tables 4–7, and return their ``page``, ``folder`` and what is ``missing``.

    ``out`` becomes a run on surface forms, and ``out/lemmas`` one on lemmas. ``reading`` is as for
    ``count_corpus``; without ``lemmas`` or ``lemmatize``, a dictionary of the ``language`` gives the lemmas.
    """
    require_at_least("--seeds", seeds, 1)
    options = CorpusOptions(**reading)
    language = options.lemmatize or options.language
    lemmatized = options if options.lemmas else replace(options, lemmatize=language)
    found = find_datasets(datasets, spark)
    count = partial(
        count_corpus, corpus, min_count=min_count, window=window, overwrite=overwrite, spark=spark
    )
    surface = count(out, **asdict(replace(options, lemmas=False, lemmatize=None)))
    lemmas = count(locate(surface, spark) / layout.LEMMAS_RUN, **asdict(lemmatized))

    for scheme, transforms in plan.TRANSFORMS.items():
        measure_bias(lemmas, schemes=scheme, transforms=transforms, spark=spark)
    diagnose(lemmas, checks=plan.LEMMA_CHECKS, overwrite=overwrite, spark=spark)
    diagnose(surface, checks=plan.SURFACE_CHECK, overwrite=overwrite, spark=spark)

    def scores(run: Run, names: Sequence[str], sets: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
        for name in names:
            embed(run, name, **plan.RECIPES[name], overwrite=overwrite, spark=spark)
        if not (files := {name: found[name].file for name in sets if name in found}):
            return {}
        rows = evaluate(
            run, list(files.values()), embeddings=names, tensor=PHRASES in files, seeds=seeds, spark=spark
        )
        return {name: [row for row in rows if row["dataset"] == file.name] for name, file in files.items()}

    scored = scores(
        lemmas, list(plan.RECIPES) if PHRASES in found else [*plan.FIGURE_13, plan.TABLE_5], [PHRASES]
    )
    scored |= scores(surface, plan.ORDINARY * any(name in found for name in ANALOGIES), ANALOGIES)
    counts = Counts(RunStore.open(lemmas, spark))
    spectra = {name: _store_spectrum(counts, name) for name in plan.FACTORISED}
    for run in (surface, lemmas):
        write_report(run, spark=spark)
    return write_comparison(Reproduction(RunStore.open(surface, spark), counts.store, found, scored, spectra))


def _store_spectrum(counts: Counts, name: str) -> pa.Table:
    """More singular values than an embedding keeps, for Figure 15."""
    task, title = Task(counts, plan.SPECTRUM | plan.RECIPES[name]), f"Finding the singular values of {name}"
    stage = Stage(f"{layout.SPECTRA}/{name}", title, task.settings, counts.stages(*task.word_kinds))
    counts.store.ensure_tables(stage, lambda: Output({"": singular_values(task)}, {}), overwrite=True)
    return counts.store.table(stage.name)
