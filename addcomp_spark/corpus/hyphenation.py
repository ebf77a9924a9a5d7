"""Joining the words that are broken at the ends of lines, in a PDF or in hard-wrapped text."""

import re
from collections import Counter

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"\b(\w++)[-‐]\n *(\w+)")


def without_hyphenation(text: str) -> str:
    """A hyphen at a line's end stays if the document's other words show that it belongs, as in well-known."""
    if "-\n" not in text and "‐\n" not in text:
        return text
    counts = Counter(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower()))

    def evidence(first: str, second: str) -> int:
        """Above 0 for the hyphen, and below 0 against it."""
        return counts[f"{first}-{second}".lower()] - counts[f"{first}{second}".lower()]

    # Word processors and browsers mostly break words only at hyphens that they have.
    votes = [evidence(*halves) for halves in _BROKEN_WORD.findall(text)]
    keeps_words_whole = sum(vote > 0 for vote in votes) > 2 * sum(vote < 0 for vote in votes) + 1

    def mended(broken: re.Match[str]) -> str:
        first, second = broken.groups()
        are_words = counts[first.lower()] and counts[second.lower()]
        may_be_one_word = (
            first[-1].isalpha() and second[0].isalpha() and first[-1].isupper() == second[0].isupper()
        )
        vote = evidence(first, second)
        is_compound = vote > 0 if vote else keeps_words_whole or are_words or not may_be_one_word
        return f"{first}-{second}" if is_compound else first + second

    return _BROKEN_WORD.sub(mended, text)
