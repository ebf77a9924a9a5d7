"""A model's token rules as normalizers of Hugging Face's tokenizers.

They give each word in its counted spelling, with a space of its own on each side. Punctuation is left as a
token that no model knows, and so it keeps a term from crossing it.
"""

from typing import Any

from addcomp_spark.errors import InputError
from addcomp_spark.model.data import ModelData
from addcomp_spark.text.boundaries import CLITICS, DOTTED, is_abbreviation
from addcomp_spark.text.markup import KNOWN_TAG
from addcomp_spark.text.rules import Rules, Tokenization

Normalizer = dict[str, Any]

_BREAK = " \x00 "
_LETTER = r"[\p{L}\p{M}\p{N}]"
_SIGN = r"[^\s\p{L}\p{N}]"
_JOINER = "|".join(
    [
        r"[-\x{2010}\x{2011}\x{058a}\x{05be}\x{00ad}\x{200c}\x{200d}]|_+",
        r"(?<=[\p{L}\p{M}])['’‘·\x{05f4}](?=\p{L})",
        r"(?<=[\p{L}\p{M}])\.(?=\p{L})(?!(?<=\p{Ll}\p{Ll}\.)\p{Lu}\p{Ll})",  # example.org, but not "end.Then"
        r"(?<=\d)[.,;:/'’\x{2044}](?=\d)|(?<=\d)['’](?=\p{L})|(?<=\p{L})[´`](?=\p{Ll})",
        r"(?<!\p{L}\p{L}\p{L})(?<=\p{L})&(?=\p{L}\p{L}?(?!\p{L}))",  # at&t
    ]
)
_STEM = rf"{_LETTER}+(?:(?:{_JOINER}){_LETTER}+)*"
_RAW_WORDS = [
    r"(?:[a-zA-Z]{2,10}://|www\.)\S+|[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w",
    rf"(?:{DOTTED})\.(?!{_LETTER})(?:['’]s(?!\p{{L}})|-{_STEM})?",
    rf"[a-zA-Z](?:\+\+\d*|#)(?!{_LETTER})",
    _STEM,
    rf"(?<![^\s(])\.\d+(?!{_LETTER})",
]
_RAW_WORD_VERSION_1 = rf"{_LETTER}+(?:['’-]{_LETTER}+)*"
# A lone word in angle brackets is a tag only if it is a known one, or is closed.
_NO_WORD_IN_BRACKETS = rf"(?!<(?!(?:{KNOWN_TAG.pattern})>)([\w:-]+)>(?![\s\S]{{0,10000}}?</\1))"
# The rules are asked how they spell each of these inside a word.
_RESPELT = "Iİ’‘ʼ´`״׳œŒşţŞŢيىك\u0640\u00ad\u200c\u200d\u2010\u2011\u058a\u05be"


def normalizers(data: ModelData) -> list[Normalizer]:
    rules = data.rules
    if rules.lemmatize or rules.segmenter:
        what = "lemmatise" if rules.lemmatize else "split a script without spaces into words"
        raise InputError(f"Model2Vec cannot {what}, as this model does. Export it to NAME.addcomp instead.")
    is_verbatim = rules.tokenization is Tokenization.VERBATIM
    return [
        _replace(r"\n" if is_verbatim else r"\n\s*?\n", _BREAK),
        *(_cutting(data) if rules.tokenization is Tokenization.RAW else [_replace(r"\S+\K", " ")]),
        *([] if is_verbatim else _respelling(rules)),
        *(_lowering() if rules.word("A") == "a" else []),
        _replace(r"\s+", "  "),
        {"type": "Prepend", "prepend": " "},
    ]


def _cutting(data: ModelData) -> list[Normalizer]:
    """A space goes after each word, and then the punctuation that follows a space is set apart."""
    if data.rules.version == 1:
        return [
            _replace(rf"(?>{_RAW_WORD_VERSION_1})\K", " "),
            _replace(rf"(?<!\S){_SIGN}+", _BREAK),
        ]
    clitics = CLITICS.get(data.rules.language)
    words = [rf"(?i:{clitics})['’ʼ´`]", *_RAW_WORDS] if clitics else _RAW_WORDS
    tag = r"</?[a-zA-Z][^<>]{0,200}>"
    return [
        _replace(rf"{_NO_WORD_IN_BRACKETS if data.rules.version >= 3 else ''}{tag}|&nbsp;", " "),
        _replace(r"&(?:amp|quot|lt|gt|[mn]dash);", _BREAK),
        _replace(rf"(?>{'|'.join(words)})\K", " "),
        _replace(rf"(?<!\S){_SIGN}*(?=\p{{L}}+ \.)(?:{'|'.join(_abbreviations(data))}) \K\.(?!\.)", " "),
        _replace(rf"(?<!\S)(?!\.\d){_SIGN}+", _BREAK),
        _replace(rf"(?<!\S)(?:{DOTTED})\K ", ". "),  # U.S is u.s.
    ]


def _abbreviations(data: ModelData) -> list[str]:
    """Patterns for the words whose stop is no break. It matters only for those inside a term."""
    words = {word for term in data.terms for word in term.split(" ")[:-1] if len(word) > 1 and word.isalpha()}
    forms = {form for word in words for form in (word, word.title(), word.upper())}
    return [r"[\p{Lu}\p{Ll}]", *sorted(form for form in forms if is_abbreviation(form, data.rules.language))]


def _respelling(rules: Rules) -> list[Normalizer]:
    spellings = {sign: rules.word(f"a{sign}a")[1:-1] for sign in _RESPELT}
    steps = [_replace(sign, spelt) for sign, spelt in spellings.items() if spelt not in (sign, sign.lower())]
    return [*steps, {"type": "NFC" if rules.version == 1 else "NFKC"}]


def _lowering() -> list[Normalizer]:
    return [_replace(r"(?<=\p{L})Σ(?!\p{L})", "ς"), {"type": "Lowercase"}]


def _replace(pattern: str, content: str) -> Normalizer:
    """In a pattern, what stands before \\K must be there but is not replaced."""
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}
