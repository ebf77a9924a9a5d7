"""Naming the word that is to blame when a phrase is not found."""

from collections.abc import Sequence

import pyarrow as pa

from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.frequencies import count_texts
from addcomp_spark.documents.subcorpus import Subcorpus


def unseen_word(corpus: Subcorpus, words: Sequence[str]) -> str | None:
    """The end of a message, on the first word that is neither in the lexicon nor in these documents."""
    lexicon = corpus.store.load(Counts).lexicon
    for word in words:
        if lexicon.index(word) < 0 and not count_texts(corpus, pa.array([word])).counts[0]:
            blame = f", nor does {word!r}" if len(words) > 1 else ""
            return f"{blame}.{lexicon.near_spellings(word)}"
    return None
