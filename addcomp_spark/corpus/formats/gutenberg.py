"""Project Gutenberg's books, without the header and the licence that it puts round each."""

import re

# The line before a book's text (the group), or the line after it.
_MARK = re.compile(
    r"^ *(?:(\*{3} ?START OF TH(?:E|IS) |\*END\*THE SMALL PRINT)"
    r"|\*{3} ?END OF TH(?:E|IS) |End of (?:th\w+ )?)"
    r"(?i:(?:project gutenberg|! for public domain)[^*\n]*(?:\n[^*\n]*\*{3}|.*))",
    re.MULTILINE,
)
# The licence has about 19,000 characters. Far more than that is other text, in files that were joined.
_MAX_LICENCE = 40_000


def without_licence(text: str) -> str:
    if "GUTENBERG" not in text and "Gutenberg" not in text:
        return text
    kept, start, follows_end = [], 0, False
    for mark in _MARK.finditer(text):
        is_outside = follows_end or mark[1]
        if not is_outside or mark.start() - start > _MAX_LICENCE:
            kept.append(text[start : mark.start()])
        start, follows_end = mark.end(), not mark[1]
    if not follows_end or len(text) - start > _MAX_LICENCE:
        kept.append(text[start:])
    return "\n\n".join(kept)
