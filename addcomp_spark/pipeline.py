"""The main job, from a corpus to its report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from addcomp_spark import progress
from addcomp_spark.bias.measure import DEFAULT_TRANSFORMS, measure_bias, parse_vector_options
from addcomp_spark.corpus.ingest import Corpus
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.count import Counting, count
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.stored import DEFAULT_NAME
from addcomp_spark.embeddings.train import embed
from addcomp_spark.evaluation.evaluate import Paths, check_datasets, list_rated_phrases
from addcomp_spark.evaluation.evaluate import evaluate as score
from addcomp_spark.phrases.ranking import PHRASE_KINDS, rank_phrases
from addcomp_spark.report.write import write_report
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.listing import find_terms
from addcomp_spark.terms.measures import TERM_SCHEME
from addcomp_spark.terms.stored import stored_shares

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_ROWS_RETURNED = 10


def run_pipeline(
    corpus: Corpus,
    out: PathLike,
    *,
    transforms: str | Sequence[str] = DEFAULT_TRANSFORMS,
    normalize: str = "contexts",
    evaluate: Paths = (),
    overwrite: bool = False,
    spark: SparkSession | None = None,
    **counting: Any,
) -> dict[str, Any]:
    """Count, find the terms, measure the bias, train the default embedding and write the report.

    ``counting`` takes the options of ``count_corpus``, and ``evaluate`` names data sets to score. The result
    has ``info``, the top ``terms`` and ``phrases``, the summaries ``bias`` and ``term_bias``, ``embedding``,
    the ``scores`` and the path of the ``report``.
    A stage that the counted kinds do not allow is left out, with a warning.
    """
    parse_vector_options(transforms, normalize)
    datasets = check_datasets(evaluate, spark)
    own = {field.name: counting.pop(field.name) for field in fields(Counting) if field.name in counting}
    options = Counting(**own), CorpusOptions(**counting)
    run = count(corpus, out, *options, overwrite=overwrite, spark=spark, with_halves=True)
    list_rated_phrases(RunStore.open(run, spark), datasets)
    counts = Counts(RunStore.open(run, spark))
    schemes = [scheme.name for scheme in counts.schemes() if counts.matrix(scheme.phrase).shape[0] > 1]
    result: dict[str, Any] = {"bias": [], "embedding": None, "phrases": [], "scores": []}
    if schemes:
        result["bias"] = measure_bias(
            run, transforms=transforms, schemes=schemes, normalize=normalize, spark=spark
        )
        kind = next(kind for kind, scheme in PHRASE_KINDS.items() if scheme.name in schemes)
        result["phrases"] = rank_phrases(run, kind=kind, top=_ROWS_RETURNED, spark=spark).to_pylist()
    else:
        progress.log.warning(
            "Bias and phrases are left out. They need two bigrams that reach --min-count, and the --kinds "
            "word,unordered or ordered,left,right."
        )
    has_theory = TERM_SCHEME.name in schemes
    result["terms"] = find_terms(run, top=_ROWS_RETURNED, theory=has_theory, spark=spark).to_pylist()
    result["term_bias"] = stored_shares(RunStore.open(run, spark))
    if counts.has("word") and len(counts.lexicon) > 1 and counts.matrix("word").cells:
        result["embedding"] = embed(run, overwrite=overwrite, spark=spark)
        if datasets:
            result["scores"] = score(run, evaluate, embeddings=DEFAULT_NAME, spark=spark)
    else:
        progress.log.warning("The embedding and its scores are left out. They need the contexts of words.")
    return {"info": run.info(), **result, "report": write_report(run, spark=spark)["report"]}
