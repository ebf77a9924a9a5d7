"""One spelling for each word, however it was typed."""

import unicodedata
from functools import cache

import regex

from addcomp_spark.corpus.boundaries import CLITICS, DOTTED, word_pattern

# Hyphens and apostrophes, and Hebrew's geresh and gershayim.
_SAME_SIGNS = {
    **dict.fromkeys("\u2010\u2011\u058a\u05be", "-"),
    **dict.fromkeys("’‘", "'"),
    "״": '"',
    "׳": "'",
}
_ARABIC_FOR_PERSIAN = {"ي": "ی", "ى": "ی", "ك": "ک"}
_SAME_LETTERS = {
    "fa": _ARABIC_FOR_PERSIAN,
    "ur": _ARABIC_FOR_PERSIAN,
    "fr": {"œ": "oe", "Œ": "Oe"},
    "ro": {"ş": "ș", "ţ": "ț", "Ş": "Ș", "Ţ": "Ț"},
}
_DOTLESS_I = {"tr", "az", "crh", "gag"}
_NOT_SPELLING = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}--[\u200c\u200d]]"  # Soft hyphens, direction marks and the like.
    r"|(?<![\p{Arabic}\p{Syriac}\p{M}])[\u200c\u200d]"  # Joiners, except in the scripts that spell with them.
    r"|[\u0640\u055b\u055c\u055e]"  # Arabic's stretching stroke, and Armenian's marks of intonation.
    r"|(?<=[аеиоуыэюяіїєАЕИОУЫЭЮЯІЇЄ])\u0301",  # The stress mark of Cyrillic.
    regex.V1,
)
_LETTER_AS_APOSTROPHE = regex.compile(r"(?<=\p{L})ʼ(?=\p{L})")
_POWER_OR_FRACTION = regex.compile(r"\d\p{No}")
_IS_DOTTED = regex.compile(DOTTED).fullmatch
_HAS_SPACE = regex.compile(r"\s").search
# No dictionary holds longer words, and the lemmatiser's rules are slow on them.
_LONGEST_INFLECTED = 60


def spell_raw(written: str, language: str, keep_case: bool) -> str:
    """St. and St are `st`, and U.S. and U.S are `u.s.`."""
    written = written.removesuffix(".")
    if language in CLITICS and written.endswith("ʼ"):
        written = written.replace("ʼ", "'")
    word = spell(written, language, keep_case)
    if not written.isascii() and not word_pattern(language).fullmatch(word):  # As ⑴ would become (1).
        word = _in_case(unicodedata.normalize("NFC", written), language, keep_case)
    return f"{word}." if "." in word and _IS_DOTTED(word) else word


def spell(written: str, language: str, keep_case: bool) -> str:
    if written.isascii():
        return _in_case(written, language, keep_case)
    word = _NOT_SPELLING.sub("", written).rstrip("\u200c\u200d") or written
    word = _in_case(_composed(word), language, keep_case)
    word = _LETTER_AS_APOSTROPHE.sub("'", word.translate(_same_characters(language)))
    return unicodedata.normalize("NFC", word)


def spell_as_first_released(written: str, keep_case: bool) -> str:
    return unicodedata.normalize("NFC", written if keep_case else written.lower()).replace("’", "'")


def lemma(word: str, language: str) -> str:
    """The dictionary form of a word, in lower case if the word is."""
    if len(word) > _LONGEST_INFLECTED:
        return word
    import simplemma

    found = simplemma.lemmatize(word, language)
    if len(found.split()) != 1:
        return word
    return found.lower() if word == word.lower() else found


def _composed(word: str) -> str:
    """NFKC, except where it would make 102 of 10², or several words of one."""
    composed = unicodedata.normalize("NFKC", word)
    if _POWER_OR_FRACTION.search(word) or _HAS_SPACE(composed):
        return unicodedata.normalize("NFC", word)
    # It also takes the vowel AM of Thai and Lao apart, which nobody types so.
    return composed.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


def _in_case(word: str, language: str, keep_case: bool) -> str:
    if keep_case:
        return word
    if language in _DOTLESS_I:
        word = word.replace("I", "ı")
    return word.lower().replace("i\u0307", "i")  # İ would keep its dot as a mark.


@cache
def _same_characters(language: str) -> dict[int, str]:
    return str.maketrans(_SAME_SIGNS | _SAME_LETTERS.get(language, {}))
