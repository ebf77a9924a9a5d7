"""From the lines of printed pages back to paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from addcomp_spark.corpus.hyphenation import without_hyphenation
from addcomp_spark.corpus.wrapping import is_full, usual_width

_MARGIN_LINES = 2
# In characters. Where all lines are shorter, as on slides, none is full.
_MIN_WIDTH = 36
_PAGE_NUMBER = re.compile(r"[-–—\[( ]*(([Pp]age )?#( ?(of|/) ?#)?|[ivx]{1,6})[-–—\]) ]*")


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
    return without_hyphenation("".join(parts))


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
