"""From the lines of printed pages back to paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from addcomp_spark.corpus.wrapping import is_full, usual_width

_MARGIN_LINES = 2
# In characters. Where all lines are shorter, as on slides, none is full.
_MIN_WIDTH = 36
_PAGE_NUMBER = re.compile(r"[-–—\[( ]*(([Pp]age )?#( ?(of|/) ?#)?|[ivx]{1,6})[-–—\]) ]*")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"\b(\w+)[-‐]\n(\w+)")


def running_text(pages: Sequence[str]) -> str:
    """A paragraph a line, across line ends, hyphens and page breaks."""
    by_page = [[line.strip() for line in page.split("\n") if line.strip()] for page in pages]
    width = max(usual_width([line for lines in by_page for line in lines]), _MIN_WIDTH)
    lines = _without_margins(by_page, width)
    parts = lines[:1]
    for line, following in pairwise(lines):
        if line.endswith("\xad"):
            parts[-1] = parts[-1][:-1] + "-"
        runs_on = following[0].islower() or is_full(line, following, width)
        parts += " " if runs_on and parts[-1][-1] not in "-‐" else "\n", following
    return _without_hyphenation("".join(parts))


def _without_margins(pages: list[list[str]], width: int) -> list[str]:
    """Without page numbers, and running heads and feet."""
    located = [
        (line, re.sub(r"\d+", "#", line), _margin(index, len(lines)))
        for lines in pages
        for index, line in enumerate(lines)
    ]
    counts = Counter((pattern, margin) for _, pattern, margin in located)

    def is_running(pattern: str, margin: int) -> bool:
        if _PAGE_NUMBER.fullmatch(pattern):
            return True
        if counts[pattern, None]:  # It also occurs in the body of a page.
            return False
        may_be_prose = pattern[0].islower() or pattern.endswith(".") or is_full(pattern, "", width)
        needed = max(3, len(pages) - 1) if may_be_prose else min(3, max(2, len(pages) - 1))
        return counts[pattern, margin] >= needed

    return [line for line, pattern, margin in located if margin is None or not is_running(pattern, margin)]


def _margin(index: int, length: int) -> int | None:
    """A line's index from the top of its page, or from the foot. None in the body."""
    nearer = index if 2 * index < length else index - length
    return nearer if -_MARGIN_LINES <= nearer < _MARGIN_LINES else None


def _without_hyphenation(text: str) -> str:
    """A hyphen at a line's end stays if the document's other words show that it belongs, as in well-known."""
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
