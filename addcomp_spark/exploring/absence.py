"""What to tell a user whose word or phrase was not found."""

import difflib

from addcomp_spark import progress
from addcomp_spark.counting.reader import Counts
from addcomp_spark.exploring.quoting import quote
from addcomp_spark.exploring.sampling import sample_occurrences
from addcomp_spark.exploring.search import Search
from addcomp_spark.storage.store import RunStore


def warn_of_absence(store: RunStore, search: Search) -> None:
    phrase = search.phrases[0].as_py()
    if " " not in phrase:
        near = difflib.get_close_matches(phrase, Counts(store).lexicon.ids, n=5)
        hint = f" Near spellings: {', '.join(near)}." if near else ""
        progress.log.warning("%r does not occur in the corpus.%s", phrase, hint)
    elif written := _with_punctuation(store, phrase):
        progress.log.warning("%r occurs only across punctuation. Type that too, as in %r.", phrase, written)
    else:
        progress.log.warning("%r does not occur in the corpus.", phrase)


def _with_punctuation(store: RunStore, phrase: str) -> str | None:
    """One use as it was written, whatever stands between its words."""
    uses = quote(store, sample_occurrences(store, Search([phrase], crosses_breaks=True), 1))
    return uses["match"][0].as_py() if len(uses) else None
