"""One spelling for each word, however it was typed."""

import unicodedata
from functools import cache
from itertools import chain

import regex

from addcomp_spark.text.boundaries import CLITICS, DOTTED, word_pattern
from addcomp_spark.text.normal_forms import normalized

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
DOTLESS_I = {"tr", "az", "crh", "gag"}
# Soft hyphens, direction marks and the like, Arabic's stretching stroke, Armenian's intonation and a key cap.
_NOT_SPELLING = regex.compile(r"[\p{DI}\u0640\u055b\u055c\u055e\u20e3--[\u200c\u200d]]", regex.V1)
# Joiners, in the scripts that do not spell with them, and the stress mark of Cyrillic.
_NOT_SPELLING_HERE = regex.compile(
    r"(?=[\u200c\u200d])(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{No}0-9]\p{M}*)[\u200c\u200d]+"
    r"|(?=\u0301)(?<=(?i:[аеиоуыэюяіїє])[\u200c\u200d]*)\u0301+"
)
_FOLDED = "".join(chain.from_iterable(_SAME_LETTERS.values()))
_IS_PLAIN = regex.compile(
    rf"[[\p{{Ll}}\p{{Lu}}\p{{Lo}}\p{{Mc}}\p{{Mn}}\p{{Nd}}\-']--[\p{{DI}}\u0301{_FOLDED}]]*", regex.V1
).fullmatch
_LETTER_AS_APOSTROPHE = regex.compile(r"(?<=[\p{L}\p{M}])ʼ(?=\p{L})")
_POWER_OR_FRACTION = regex.compile(r"\d\p{No}")
_DOTTED_I = regex.compile("i\u0307+")  # The lower case of İ keeps its dot as a mark.
_IS_DOTTED = regex.compile(DOTTED).fullmatch
_HAS_SPACE = regex.compile(r"\s").search
# No dictionary holds longer words, and the lemmatiser's rules are slow on them.
_MAX_INFLECTED_LENGTH = 60


def spell_raw(written: str, language: str, keep_case: bool) -> str:
    """St. and St are `st`, and U.S. and U.S are `u.s.`."""
    word = _in_case(written, language, keep_case)
    if written.isascii() and written.isalnum():  # Only a short cut, as is the next.
        return word
    if _IS_PLAIN(written) and unicodedata.is_normalized("NFKC", word):
        return word
    written = written.removesuffix(".").replace("´", "'").replace("`", "'")
    word = spell(written, language, keep_case)
    if language in CLITICS and word.endswith("ʼ") and _is_one_word(word[:-1] + "'", language):
        return word[:-1] + "'"
    if not written.isascii() and not _is_one_word(word, language):  # As ⑴ would become (1).
        word = normalized("NFC", _in_case(written, language, keep_case))
    return f"{word}." if "." in word and _IS_DOTTED(word) else word


def spell(written: str, language: str, keep_case: bool) -> str:
    if written.isascii():
        return _in_case(written, language, keep_case)
    word = _NOT_SPELLING_HERE.sub("", _NOT_SPELLING.sub("", written)).rstrip("\u200c\u200d") or written
    word = _LETTER_AS_APOSTROPHE.sub("'", _in_case(_composed(word), language, keep_case))
    return normalized("NFC", word.translate(_same_characters(language)))


def lemma(word: str, language: str) -> str:
    """The dictionary form of a word, in lower case if the word is."""
    if len(word) > _MAX_INFLECTED_LENGTH:
        return word
    import simplemma

    found = simplemma.lemmatize(word, language)
    if len(found.split()) != 1:
        return word
    return found.lower() if word == word.lower() else found


def _is_one_word(text: str, language: str) -> bool:
    first = word_pattern(language, has_credentials=True).match(text)
    return first is not None and first.end() == len(text)


def _composed(word: str) -> str:
    """NFKC, except where it would make 102 of 10², or several words of one."""
    composed = normalized("NFKC", word)
    if _POWER_OR_FRACTION.search(word) or _HAS_SPACE(composed):
        return normalized("NFC", word)
    # It also takes the vowel AM of Thai and Lao apart, which nobody types so.
    return composed.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


def _in_case(word: str, language: str, keep_case: bool) -> str:
    if keep_case:
        return word
    if language in DOTLESS_I:
        word = word.replace("I\u0307", "i").replace("I", "ı")
    return _DOTTED_I.sub("i", word.lower()) if "İ" in word or "\u0307" in word else word.lower()


@cache
def _same_characters(language: str) -> dict[int, str]:
    return str.maketrans(_SAME_SIGNS | _SAME_LETTERS.get(language, {}))
