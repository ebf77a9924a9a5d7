"""The whole job, from a corpus to its report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from addcomp_spark.api.count import counting_job
from addcomp_spark.api.phrases import rank_phrases
from addcomp_spark.api.terms import find_terms
from addcomp_spark.bias.measure import DEFAULT_TRANSFORMS, parse_vector_options, warn_of_low_threshold
from addcomp_spark.corpus.ingest import Corpus
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.stored import DEFAULT_NAME
from addcomp_spark.evaluation.evaluate import Paths, check_datasets
from addcomp_spark.evaluation.evaluate import evaluate as score
from addcomp_spark.phrases.stored import FOUND, stored_shares
from addcomp_spark.pipeline import STEPS
from addcomp_spark.report.write import write_report
from addcomp_spark.run import Run
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import RunStore
from addcomp_spark.update import take_or_update

_ROWS_RETURNED = 10


def run_pipeline(
    corpus: Corpus,
    out: PathLike,
    *,
    transforms: str | Sequence[str] = DEFAULT_TRANSFORMS,
    normalize: str = "contexts",
    evaluate: Paths = (),
    overwrite: bool = False,
    update: bool = False,
    spark: Session = None,
    **counting: Any,
) -> dict[str, Any]:
    """Count, measure the bias, find the terms, judge the phrases, train the model and write the report.

    ``counting`` takes the options of ``count_corpus``, and ``evaluate`` names data sets to score. The result
    has ``info``, the top ``terms`` and ``phrases``, the summaries ``bias`` and ``term_bias``, ``embedding``,
    the ``scores`` and the path of the ``report``.
    A stage that the counted kinds do not allow is left out, with a warning.
    """
    parsed = parse_vector_options(transforms, normalize)
    datasets = check_datasets(evaluate, spark)
    job = counting_job(corpus, overwrite=overwrite, spark=spark, **counting)
    job = replace(job, transforms=parsed, normalize=normalize)
    with RunStore.creating(out, spark) as store:
        results = take_or_update(store, list(STEPS), job, update)
    warn_of_low_threshold(Counts(store), parsed)
    run, top = Run(store.root), _ROWS_RETURNED
    is_scored = datasets and results["embedding"]
    scores = score(run, evaluate, embeddings=DEFAULT_NAME, spark=spark) if is_scored else []
    return {
        "info": run.info(),
        "bias": results["bias"],
        "embedding": results["embedding"],
        "phrases": rank_phrases(run, top=top, spark=spark).to_pylist() if store.has(FOUND) else [],
        "scores": scores,
        "terms": find_terms(run, top=top, spark=spark).to_pylist(),
        "term_bias": stored_shares(store),
        "report": write_report(run, spark=spark)["report"],
    }
