"""What search matches: the *forms* that a word is made of, and the *stem* that inflected forms share."""

import re
import unicodedata
from collections.abc import Sequence

from addcomp_spark.text.identifiers import is_identifier

_POSSESSIVE = re.compile(r"(?<=\w)['’]s$")
_JOINERS = re.compile(r"[-/_'’]+")
# Only Latin letters lose their accents. In other scripts a mark often makes another letter.
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ß": "ss", "æ": "ae", "œ": "oe"})
_SNOWBALL_CODES = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}
# The context is narrow, so that `poets` do not become `pets`, nor `revise` part from `revision`.
_BRITISH = re.compile(
    r"our(?<=\w{3}our)"  # colour
    r"|is(?<=\w{3}[^cv]is)(?=ation|e|ing|ab)|ys(?<=\w{3}ys)(?=e|ing)"  # organise, analyse
    r"|ae(?=m|sth|di|ol|c[aeo]|ont|v)"  # anaemia
    r"|oe(?=str|sopha|dem|t(?:al|us)|a$)"  # oestrogen
    r"|re(?<=\w\w[bt]re)(?=s?$)"  # fibre
    r"|ulph",
    re.MULTILINE,
)
_AMERICAN = {"our": "or", "is": "iz", "ys": "yz", "ae": "e", "oe": "e", "re": "er", "ulph": "ulf"}


def forms_of(word: str) -> list[str]:
    """In lower case, and cut at hyphens, slashes and apostrophes. An address or an id stays whole."""
    word = word.lower()
    if word.isalnum() or not _JOINERS.search(word) or is_identifier(word):
        return [word]
    return [form for form in _JOINERS.split(_POSSESSIVE.sub("", word)) if form]


def americanized(form: str) -> str:
    """What the British and the American spelling of a word share. It need not be a word."""
    return _BRITISH.sub(lambda british: _AMERICAN[british[0]], form)


def stems_of(forms: Sequence[str], language: str) -> list[str]:
    """Snowball's stems, without accents. In a language that it lacks, each form is its own stem."""
    import Stemmer  # A shipped model needs only ``forms_of``.

    if language == "en" and forms:
        forms = americanized("\n".join(forms)).split("\n")
    try:
        stems = Stemmer.Stemmer(_SNOWBALL_CODES.get(language, language), 0).stemWords(forms)
    except KeyError:
        stems = forms
    return [stem if stem.isascii() else _without_accents(stem) for stem in stems]


def _without_accents(word: str) -> str:
    """Letter by letter, since Python takes quadratic time to order a long run of marks."""
    return "".join([_ACCENTS.sub("", unicodedata.normalize("NFD", each)) for each in word]).translate(
        _STROKED
    )
