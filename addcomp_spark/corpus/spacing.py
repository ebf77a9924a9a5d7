"""Noticing scripts that are written without spaces, whose words this package cannot find."""

from collections.abc import Sequence

import regex

ADVICE = (
    "the script is written without spaces, so whole clauses count as words. Such text must be pre-segmented "
    "(as by MeCab, jieba or ICU) and read with --format tokens"
)

# Their letters. Thai, Lao, Khmer and Burmese are those whose line breaks need a dictionary.
SCRIPTS = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ーｰﾞﾟ〆]&&[\p{L}\p{Nl}]]"
# Longer than nearly any word of these scripts.
_RUN_LENGTH = 12
_RUN = regex.compile(rf"[{SCRIPTS}][{SCRIPTS}\p{{M}}、。，]{{{_RUN_LENGTH - 1},}}", regex.V1)


def is_unspaced(text: str) -> bool:
    return not text.isascii() and 4 * sum(map(len, _RUN.findall(text))) > len(text)


def are_clauses(words: Sequence[str]) -> bool:
    """The same test on distinct words, for text that a file's head does not show."""
    return 10 * sum(not word.isascii() and bool(_RUN.match(word)) for word in words) > len(words)
