"""Where words start and end.

Each function cuts a text into *parts*: a gap, a word as it was written, a gap, and so on, ending with a gap.
Gaps may be empty, and the parts add up to the text. No rule looks past white space.
"""

import re
from functools import cache, lru_cache

import regex
import sentencex

from addcomp_spark.text import spacing
from addcomp_spark.text.markup import BREAK

_SPACE = r"\s\x1c-\x1f"  # What str.split takes for white space.
_LETTER = r"\p{L}\p{M}\p{N}"
_SPACED = rf"[[\p{{L}}\p{{N}}]--[{spacing.SCRIPTS}]]"
_HYPHEN = r"[\-\u2010\u2011\u058a\u05be\uff0d]"

# With the flag WORD, \B is "no word boundary" of Unicode's UAX #29. Unlike there, a word ends at a colon, at
# a narrow space, before underscores that only mark _emphasis_, and at a stop as in "It was great.Then".
_INSIDE = rf"\B(?:[^.:：_{_SPACE}]|_++(?={_SPACED})|\.(?!(?<=\p{{Ll}}{{2}}\.)\p{{Lu}}\p{{Ll}}))"
_STEM = rf"{_SPACED}(?:[{_SPACED}\p{{M}}]++|{_INSIDE})*+"
_JOINERS = (
    _HYPHEN,  # well-known
    r"(?<=\d)[:/\u2044](?=\d)",  # 10:30, 24/7
    r"(?<=\d)['’](?=\p{L})",  # 1990's
    r"(?<=\p{L})[´`](?=\p{Ll})",  # don´t
    r"(?<=\p{L}\d+)\.(?=\p{Ll})",  # web2.example.org
    r"(?<=(?<!\p{L})\p{L}{1,2})&(?=\p{L}{1,2}(?!\p{L}))",  # at&t
)
_INNER_COLON = {"de", "fi", "sv"}  # Student:innen, EU:n
_NAME = rf"[{_SPACED}\p{{M}}_\-]"
_PATH = rf"(?:[{_NAME}.~:/?#@!$&'*+,;=%]|\([{_NAME}.,%]*+\))+(?<![.:?!'*,;])"
_ADDRESSES = (
    rf"(?:\p{{Latin}}{{2,10}}://|(?i:www)\.)(?={_SPACED}|/){_PATH}",
    rf"{_NAME}[{_NAME}.+%']{{0,63}}+@{_NAME}++(?:\.{_NAME}++)+",  # help@example.org
    rf"(?:{_NAME}{{2,63}}+\.){{1,5}}[a-z]{{2,3}}(?=/){_PATH}",  # example.org/news
)
_ADDRESS = rf"(?=[^@/\s]{{0,255}}+[@/]|(?i:www))(?:{'|'.join(_ADDRESSES)})"  # The look ahead only saves time.
# A password may hold any sign. So that no part of one becomes a word, it is one token with what is round it.
_PASSWORD = rf"[!-~{_SPACED}]{{1,128}}"
_USER = rf"(?:\p{{Latin}}{{2,10}}://)?+[{_NAME}.+%@\\]{{0,64}}+"
_CREDENTIALS = (
    rf"{_USER}[:/]{_PASSWORD}@(?={_NAME}){_PATH}",  # bob:hunter2@host
    rf"{_NAME}{{1,64}}+(?<=(?i:token|secret|passw(?:or)?d|pwd|(?:api|access|secret)_?key))={_PASSWORD}",
)
# u.s., j.-p. and ph.d., but not example.de.
DOTTED = r"(?:\p{L}\p{M}*+\.-?)+\p{L}\p{M}*+|(?:\p{L}{1,2}\.)+\p{L}|\p{Lu}\.\p{Lu}\p{Ll}"
_DOTTED_WORD = rf"(?:{DOTTED})\.(?![{_LETTER}])(?:['’]s(?!\p{{L}})|(?:{_HYPHEN}{_STEM})*)"  # u.s.-led
# Short cuts past the other rules, which give most words the same result several times as fast.
_ASCII_WORD = r"(?:[a-zA-Z0-9]++(?:-[a-zA-Z0-9]++)*+|[0-9]++(?:[.,][0-9]++)++)"
_PLAIN_END = r"""(?=[–—]|[,.;:!?%)\]"”»]*+(?:[ \n]|\Z))"""
_DECIMAL = rf"\.(?<![^{_SPACE}(]\.)\d++(?![{_LETTER}])"  # .5
_PLUS_OR_SHARP = rf"(?:\+\+\d*|(?<=(?<![{_LETTER}])\p{{Latin}})[#♯])(?![{_LETTER}+#])"  # c++, c#

# The words that lose their vowel, and take an apostrophe, in front of another word.
CLITICS = {
    "fr": "[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu",
    "it": "[cdlmnstv]|gl|(?:a|be|co|da|de|ne|que|su)ll|(?:alc|ciasc|ness|qualc)?un|(?:ne)?anch"
    "|com|cos|dov|senz|quest|sant|tutt|quant|quand|nient|mezz|grand|buon|sott|(?:ve|tre|ce)nt",
    "ca": "[dlmnst]",
    "oc": "[dlmnst]|qu",
    "ga": "[bdm]",
    "el": "[θμνστ]|απ|αφ|γι|δι|επ|εφ|καθ|κατ|μετ|παρ|υπ",
}

# Most pieces of raw text are a word of ASCII with some of these signs round it.
PLAIN_PIECE = re.compile(r'([("“]*)([a-zA-Z0-9]+(?:-[a-zA-Z0-9]+)*)([.,;:!?)"”]*)')
_TOKEN = re.compile(r"(\S+)")
_TOKEN_WITH_LETTER = regex.compile(
    rf"(?<![^{_SPACE}{BREAK}])([^{_SPACE}{BREAK}\p{{L}}\p{{N}}]*+[\p{{L}}\p{{N}}][^{_SPACE}{BREAK}]*)"
)
# A gap may also hold invisible characters, and the signs that Ethiopic and Tibetan have for a space.
_PUNCTUATION = regex.compile(rf"[^{_SPACE}\p{{Default_Ignorable_Code_Point}}\u1361\u0f0b\u0f0c]")
_INITIAL = regex.compile(r"\p{Cased}\p{M}*")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
LONGEST_ABBREVIATION = 6
# The sentence splitter takes these for abbreviations, which they seldom are.
_NO_ABBREVIATIONS = {
    "en": {"arc", "art", "con", "fed", "ill", "mar", "may", "May", "me", "miss", "no", "ore"}
}


def is_break(gap: str) -> bool:
    return _PUNCTUATION.search(gap) is not None


def cut_verbatim(text: str) -> list[str]:
    return _TOKEN.split(text)


def cut_segmented(text: str) -> list[str]:
    return _TOKEN_WITH_LETTER.split(text)


def cut_raw(text: str, language: str, version: int) -> list[str]:
    """An abbreviation or an initial takes its stop with it, which is therefore no break."""
    parts = word_pattern(language, has_credentials=version >= 3).split(text)
    for index in range(2, len(parts), 2):
        gap = parts[index]
        if gap and gap[0] == "." and gap[:2] != ".." and is_abbreviation(parts[index - 1], language):
            parts[index - 1] += "."
            parts[index] = gap[1:]
    return parts


@cache
def word_pattern(language: str, *, has_credentials: bool) -> regex.Pattern[str]:
    """The first kind of word that fits is taken."""
    joiners = "|".join([*_JOINERS, r":(?=\p{Ll})"] if language in _INNER_COLON else _JOINERS)
    kinds = [
        *([rf"(?i:{CLITICS[language]})['’ʼ´`]"] if language in CLITICS else []),
        rf"[{_SPACED}\p{{M}}]++{_PLAIN_END}",
        *(_CREDENTIALS if has_credentials else []),
        _ADDRESS,
        _DOTTED_WORD,
        rf"{_STEM}(?:(?:{joiners}){_STEM})*+(?:{_PLUS_OR_SHARP})?",
        rf"[{spacing.SCRIPTS}][{spacing.SCRIPTS}\p{{M}}]*",
    ]
    words = rf"(?=[\p{{L}}\p{{N}}])(?:{'|'.join(kinds)})"
    return regex.compile(rf"({_ASCII_WORD}{_PLAIN_END}|{words}|{_DECIMAL})", regex.V1 | regex.WORD)


@lru_cache(1 << 16)
def is_abbreviation(word: str, language: str) -> bool:
    """Or an initial. The sentence splitter has a list for each language, and ends no sentence after those."""
    if len(word) > LONGEST_ABBREVIATION or word in _NO_ABBREVIATIONS.get(language, ()):
        return False
    if _INITIAL.fullmatch(word):
        return True
    return bool(_LETTERS.fullmatch(word)) and len(sentencex.segment(language, f"Said {word}. Brown")) == 1
