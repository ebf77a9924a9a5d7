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
from addcomp_spark.evaluation.evaluate import Paths, check_datasets
from addcomp_spark.evaluation.evaluate import evaluate as score
from addcomp_spark.phrases.ranking import PHRASE_KINDS, rank_phrases
from addcomp_spark.report.write import write_report
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_PHRASES_RETURNED = 10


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
    """Count, measure the bias, train the default embedding, rank the phrases and write the report.

    ``counting`` takes the options of ``count_corpus``, and ``evaluate`` names data sets to score. The result
    has ``info``, ``bias``, ``embedding``, the top ``phrases``, the ``scores`` and the path of the ``report``.
    A stage that the counted kinds do not allow is left out, with a warning.
    """
    parse_vector_options(transforms, normalize)
    has_datasets = check_datasets(evaluate, spark)
    own = {field.name: counting.pop(field.name) for field in fields(Counting) if field.name in counting}
    options = Counting(**own), CorpusOptions(**counting)
    run = count(corpus, out, *options, overwrite=overwrite, spark=spark, with_halves=True)
    counts = Counts(RunStore.open(run, spark))
    schemes = [scheme.name for scheme in counts.schemes() if counts.matrix(scheme.phrase).shape[0] > 1]
    result: dict[str, Any] = {"bias": [], "embedding": None, "phrases": [], "scores": []}
    if schemes:
        result["bias"] = measure_bias(
            run, transforms=transforms, schemes=schemes, normalize=normalize, spark=spark
        )
        kind = next(kind for kind, scheme in PHRASE_KINDS.items() if scheme.name in schemes)
        result["phrases"] = rank_phrases(run, kind=kind, top=_PHRASES_RETURNED, spark=spark).to_pylist()
    else:
        progress.log.warning(
            "Bias and phrases are left out. They need two bigrams that reach --min-count, and the --kinds "
            "word,unordered or ordered,left,right."
        )
    if counts.has("word") and len(counts.lexicon) > 1 and counts.matrix("word").cells:
        result["embedding"] = embed(run, overwrite=overwrite, spark=spark)
        if has_datasets:
            result["scores"] = score(run, evaluate, embeddings=DEFAULT_NAME, spark=spark)
    else:
        progress.log.warning("The embedding and its scores are left out. They need the contexts of words.")
    return {"info": run.info(), **result, "report": write_report(run, spark=spark)["report"]}
