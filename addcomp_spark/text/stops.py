"""Whether the stop of an abbreviation ends a sentence too, as in "He moved to the U.S. Open land was cheap".

The sentence splitter sees that only before words such as "The". In English, a clause on each side shows it.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

# So many pieces of text are looked at on each side.
MAX_BEFORE, MAX_AFTER = 40, 5
_AUXILIARIES = {"is", "are", "was", "were", "has", "have", "had", "will", "would", "can", "could", "did"}
_SUBJECTS = {"i", "he", "she", "it", "we", "they"}
_OBJECTS = {"me", "him", "her", "us", "them", "his", "its", "our", "their", "a", "an", "the"}
_PREPOSITIONS = {"across", "at", "for", "from", "in", "into", "of", "on", "outside", "to", "with"}
# With one of these, a sentence may well have two clauses.
_CONNECTIVES = {
    *("after", "although", "and", "as", "because", "before", "but", "if", "nor", "or", "since", "so", "than"),
    *("that", "though", "until", "what", "when", "where", "whether", "which", "while", "who", "whose"),
}
_NOT_IN_SUBJECT = _SUBJECTS | _OBJECTS | _PREPOSITIONS | _CONNECTIVES | {"by"}


def separates_clauses(before: Sequence[str], after: Sequence[str]) -> bool:
    """``before`` are the pieces of text in front of the abbreviation, and ``after`` those behind its stop."""
    return after[0].istitle() and _starts_clause(after) and _lacks_only_a_noun(before)


def _starts_clause(pieces: Sequence[str]) -> bool:
    """Whether a short subject is followed by its verb."""
    for word, following in pairwise([*_plain_words(pieces), ""]):
        if word in _AUXILIARIES or (word.endswith("ed") and following in _OBJECTS):
            return True
        if word in _NOT_IN_SUBJECT:
            break
    return False


def _lacks_only_a_noun(pieces: Sequence[str]) -> bool:
    """Whether they end in one clause with a verb, and then in "to the" or the like."""
    backwards = [word for word in _plain_words(reversed(pieces)) if word != "the"]
    if not backwards or not _CONNECTIVES.isdisjoint(backwards):
        return False
    has_verb = any(word in _AUXILIARIES or word in _SUBJECTS or word.endswith("ed") for word in backwards)
    return has_verb and backwards[0] in _PREPOSITIONS


def _plain_words(pieces: Iterable[str]) -> list[str]:
    """As far as the first that ends in punctuation."""
    return [piece.lower() for piece in takewhile(lambda piece: piece[-1].isalnum(), pieces)]
