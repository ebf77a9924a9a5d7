"""Where words start and end.

Each function cuts a text into *parts*: a gap, a word as it was written, a gap, and so on, ending with a gap.
Gaps may be empty, and the parts add up to the text. No rule looks past white space.
"""

from functools import cache, lru_cache

import regex
import sentencex

from addcomp_spark.corpus import spacing
from addcomp_spark.corpus.markup import BREAK

_SPACE = r"\s\x1c-\x1f"  # What str.split takes for white space.
_LETTER = r"\p{L}\p{M}\p{N}"
_SPACED = rf"[[\p{{L}}\p{{N}}]--[{spacing.SCRIPTS}]]"
_HYPHEN = r"[\-\u2010\u2011\u058a\u05be\uff0d]"

# With the flag WORD, \B is "no word boundary" of Unicode's UAX #29. Unlike UAX #29, a word here ends at a
# colon, at a narrow space, and before underscores that only mark _emphasis_.
_STEM = rf"{_SPACED}(?:{_SPACED}|\B[^:：_{_SPACE}]|\B_++(?={_SPACED}))*+"
_JOINERS = (
    _HYPHEN,  # well-known
    r"(?<=\d)[:/\u2044](?=\d)",  # 10:30, 24/7
    r"(?<=\d)['’](?=\p{L})|(?<=\p{L}\d+)\.(?=\p{L})",  # 1990's, web2.example.org
    r"(?<=(?<!\p{L})\p{L}{1,2})&(?=\p{L}{1,2}(?!\p{L}))",  # at&t
)
_ADDRESSES = (
    rf"(?i:[a-z]{{2,10}}://|www\.(?=\w))(?:[{_LETTER}\-_.~:/?#@!$&'*+,;=%]|\([{_LETTER}\-_.,%]*\))+"
    r"(?<![.:?!'*,;])",
    rf"{_SPACED}[\w.+%'\-]{{0,63}}@[\w\-]+(?:\.[\w\-]+)+(?<![_\-])",
    r"[a-zA-Z0-9][a-zA-Z0-9.\-]{0,63}\.(?:com|org|net|edu|gov|io)/[a-zA-Z0-9\-_.~/?#&=%+]*(?<![.?])",
)
# u.s., e.g. and ph.d., but not example.de.
DOTTED = r"(?:\p{L}\p{M}*\.)+\p{L}\p{M}*|(?:\p{L}{1,2}\.)+\p{L}|\p{Lu}\.\p{Lu}\p{Ll}"
_PLUS_OR_SHARP = rf"(?:\+\+\d*|(?<=(?<![{_LETTER}])[A-Za-z])[#♯])(?![{_LETTER}+#])"  # c++, c#

# The words that lose their vowel, and take an apostrophe, in front of another word.
CLITICS = {
    "fr": "[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu",
    "it": "[cdlmnstv]|gl|(?:a|be|co|da|de|ne|que|su)ll|(?:alc|ciasc|ness|qualc)?un|(?:ne)?anch"
    "|com|cos|dov|senz|quest|sant|tutt|quant|quand|nient|mezz|grand|buon|sott|(?:ve|tre|ce)nt",
    "ca": "[dlmnst]",
    "oc": "[dlmnst]|qu",
    "ga": "[bdm]",
}

_TOKEN = regex.compile(rf"([^{_SPACE}]+)")
_TOKEN_WITH_LETTER = regex.compile(
    rf"(?<![^{_SPACE}{BREAK}])([^{_SPACE}{BREAK}\p{{L}}\p{{N}}]*+[\p{{L}}\p{{N}}][^{_SPACE}{BREAK}]*)"
)
_FIRST_RAW_WORD = regex.compile(rf"([{_LETTER}]+(?:['’-][{_LETTER}]+)*)")
_FIRST_SEGMENTED_WORD = regex.compile(rf"(?<![^{_SPACE}])([^{_SPACE}{_LETTER}]*+[{_LETTER}][^{_SPACE}]*)")
# A gap may also hold invisible characters, and the signs that Ethiopic and Tibetan have for a space.
_PUNCTUATION = regex.compile(rf"[^{_SPACE}\p{{Default_Ignorable_Code_Point}}\u1361\u0f0b\u0f0c]")
_INITIAL = regex.compile(r"(?:\p{Cased}\p{M}*\.?-)*\p{Cased}\p{M}*")
_LONGEST_ABBREVIATION = 6


def is_break(gap: str) -> bool:
    return _PUNCTUATION.search(gap) is not None


def cut_verbatim(text: str) -> list[str]:
    return _TOKEN.split(text)


def cut_segmented(text: str, version: int) -> list[str]:
    return (_FIRST_SEGMENTED_WORD if version == 1 else _TOKEN_WITH_LETTER).split(text)


def cut_raw_as_first_released(text: str) -> list[str]:
    return _FIRST_RAW_WORD.split(text)


def cut_raw(text: str, language: str) -> list[str]:
    """An abbreviation or an initial takes its stop with it, which is therefore no break."""
    parts = word_pattern(language).split(text)
    for place in range(2, len(parts), 2):
        gap = parts[place]
        if gap[:1] == "." and gap[:2] != ".." and _is_abbreviation(parts[place - 1], language):
            parts[place - 1] += "."
            parts[place] = gap[1:]
    return parts


@cache
def word_pattern(language: str) -> regex.Pattern[str]:
    """The first kind of word that fits is taken."""
    kinds = [
        r"[a-zA-Z0-9]++(?=[ \n]|[,.;)\"]+[ \n])",  # Only a short cut, for most words of most corpora.
        *_ADDRESSES,
        *([rf"(?i:{CLITICS[language]})['’ʼ]"] if language in CLITICS else []),
        rf"(?:{DOTTED})\.(?![{_LETTER}])(?:{_HYPHEN}{_STEM})*",
        rf"{_STEM}(?:(?:{'|'.join(_JOINERS)}){_STEM})*+(?:{_PLUS_OR_SHARP})?",
        rf"[{spacing.SCRIPTS}][{spacing.SCRIPTS}\p{{M}}]*",
    ]
    return regex.compile(rf"(?=[\p{{L}}\p{{N}}])({'|'.join(kinds)})", regex.V1 | regex.WORD)


def _is_abbreviation(word: str, language: str) -> bool:
    return len(word) <= _LONGEST_ABBREVIATION and _takes_stop(word, language)


@lru_cache(1 << 16)
def _takes_stop(word: str, language: str) -> bool:
    """The sentence splitter knows each language's abbreviations: it ends no sentence after one."""
    if _INITIAL.fullmatch(word):
        return True
    return word.isalpha() and len(sentencex.segment(language, f"Xxx {word}. Xxx")) == 1
