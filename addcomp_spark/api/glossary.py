"""Listing the concepts of a corpus's field."""

import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.glossary.build import glossary_of
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import RunStore


def build_glossary(
    run: PathLike,
    *,
    reference: PathLike | None = None,
    top: int | None = None,
    spark: Session = None,
) -> pa.Table:
    """A row for each concept, of one word or several, best first (docs/glossary.md).

    ``reference`` is the run of a general corpus, whose word frequencies take the place of wordfreq's.
    """
    require_at_least("--top", top or 0, 0)
    store = RunStore.open(run, spark)
    other = None if reference is None else RunStore.open(reference, spark)
    if other and str(other.root) == str(store.root):
        raise InputError("--reference names the run itself. Name the run of a more general corpus.")
    if other and run_rules(other).rules.language != (language := run_rules(store).rules.language):
        raise InputError(f"{other.root} is in another language. Count it with --language {language}.")
    store.warn_of_gaps()
    with progress.step("Making the glossary"):
        return glossary_of(store, other).slice(0, int(top) if top else None)
