"""Scripts that are written without spaces: noticing them, and finding their words with ICU."""

from collections.abc import Callable, Iterable

import regex

from addcomp_spark.errors import InputError

ADVICE = (
    "the script is written without spaces, so whole clauses count as words. Name the language, as in "
    "--language zh, ja or th, or name a --format to go on, such as tokens for pre-segmented text"
)
SEGMENTER = "icu"
# Chinese and Cantonese, Japanese, Thai, Lao, Khmer and Burmese: those for which ICU has a dictionary.
LANGUAGES = ("zh", "yue", "ja", "th", "lo", "km", "my")

# The scripts' letters. Thai, Lao, Khmer and Burmese are those whose line breaks need a dictionary.
SCRIPTS = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ーｰﾞﾟ〆]&&[\p{L}\p{Nl}]]"
# Longer than nearly any word of these scripts.
RUN_LENGTH = 12
_RUN = regex.compile(rf"[{SCRIPTS}][{SCRIPTS}\p{{M}}、。，]{{{RUN_LENGTH - 1},}}", regex.V1)
_STARTS_IN_SCRIPT = regex.compile(SCRIPTS, regex.V1).match


def word_breaker() -> Callable[[str, str], Iterable[str]]:
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        raise InputError(
            "Finding the words of a script without spaces needs the ICU library, on every machine that reads "
            "the text: pip install 'addcomp-spark[icu]'. For segmented text, pass --format tokens."
        ) from None
    return WordBreaker


def segmented(parts: list[str], language: str) -> list[str]:
    """Gaps and words as in ``boundaries``, with each run of these scripts cut into its words."""
    words_of = word_breaker()
    result = parts[:1]
    for run, gap in zip(parts[1::2], parts[2::2], strict=True):
        for word in words_of(run, language) if _STARTS_IN_SCRIPT(run) else [run]:
            result += word, ""
        result[-1] = gap
    return result


def is_unspaced(text: str) -> bool:
    return not text.isascii() and 4 * sum(map(len, _RUN.findall(text))) > len(text)
