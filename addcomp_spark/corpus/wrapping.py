"""Hard-wrapped text, whose lines end because they are full: telling it, and joining its lines again."""

import re
from itertools import pairwise

import regex

_MAX_WIDTH = 132
# Shorter lines are headings, list items and pieces of formulas, which are found in any layout.
_MIN_PROSE = 20
_BLANK_LINES = re.compile(r"\n\s*\n")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}:…][\s\p{Pe}\p{Pf}\p{Pi}\"'_*]*$")
_WRITTEN_LINE_END = re.compile(r"(?:\\r)?\\n")
# In C:\new and \nabla, a lower-case letter follows, and no stop comes before.
_SURE_LINE_END = regex.compile(r"\\n(?!\p{Ll})|[.!?,]\\n")


def with_line_ends(text: str) -> str:
    """Exports often write a line end as a backslash and an n. Each line is judged by itself."""
    if "\\n" not in text:
        return text
    lines = text.split("\n")
    return "\n".join(
        _WRITTEN_LINE_END.sub("\n", line) if _SURE_LINE_END.search(line) else line for line in lines
    )


def unwrapped(text: str) -> list[str]:
    """The paragraphs of hard-wrapped text, each as one line."""
    return [" ".join(paragraph.split()) for paragraph in _BLANK_LINES.split(text)]


def is_wrapped(text: str) -> bool:
    """Whether lines end because they are full, in mid-sentence, while paragraphs end with a stop."""
    blocks = [[line.rstrip() for line in block.split("\n")] for block in _BLANK_LINES.split(text.strip("\n"))]
    paragraphs = [lines for lines in blocks if any(map(_is_prose, lines[:-1]))]
    line_ends = [pair for lines in paragraphs for pair in pairwise(lines) if _is_prose(pair[0])]
    inner_text = sum(len(line) for lines in blocks for line in lines[:-1])
    if 2 * sum(len(line) for line, _ in line_ends) <= inner_text:
        return False
    return _lines_run_on(line_ends) and _paragraphs_close(paragraphs)


def _lines_run_on(line_ends: list[tuple[str, str]]) -> bool:
    """Each pair is a line and the one that follows it."""
    width = usual_width([line for line, _ in line_ends])
    unfinished = [(line, following.lstrip()) for line, following in line_ends if not _ends_sentence(line)]
    continuations = [following for line, following in unfinished if is_full(line, following, width)]
    in_lower_case = sum(not following[:1].isupper() for following in continuations)
    return (
        width <= _MAX_WIDTH
        and len(continuations) >= max(len(line_ends) / 2, len(unfinished) * 2 / 3)
        and in_lower_case >= len(continuations) / 3
    )


def _paragraphs_close(paragraphs: list[list[str]]) -> bool:
    closed = sum(_ends_sentence(lines[-1]) for lines in paragraphs)
    # The last may be cut off where the sample ends, and is then judged by the stops within it.
    closed += " ".join(paragraphs[-1]).count(". ") > 10
    return closed >= len(paragraphs) / 3


def usual_width(lines: list[str]) -> int:
    return sorted(map(len, lines))[(len(lines) - 1) * 9 // 10] if lines else 0


def is_full(line: str, following: str, width: int) -> bool:
    next_word = following.partition(" ")[0]
    return len(line) + len(next_word) >= 0.7 * width


def _is_prose(line: str) -> bool:
    return len(line.lstrip()) >= _MIN_PROSE


def _ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-8:]))
