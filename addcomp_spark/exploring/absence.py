"""What to tell a user whose word or phrase was not found."""

from copy import copy

from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.unseen import unseen_word
from addcomp_spark.exploring.patterns import Pattern
from addcomp_spark.exploring.quoting import quote
from addcomp_spark.exploring.sampling import sample_occurrences


def explain_absence(corpus: Subcorpus, pattern: Pattern) -> str:
    absent = f"{pattern.text!r} does not occur in {'the corpus' if corpus.is_whole else 'these documents'}"
    if unseen := unseen_word(corpus, pattern.words or []):
        return absent + unseen
    crossing = copy(pattern)
    crossing.crosses_breaks = True
    if pattern.words and len(uses := quote(corpus.documents, sample_occurrences(corpus, crossing, 1))):
        written = uses["match"][0].as_py()
        return f"{pattern.text!r} occurs only across punctuation. Type that too, as in {written!r}."
    return f"{absent}."
