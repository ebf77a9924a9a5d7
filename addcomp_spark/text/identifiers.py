"""Addresses and long ids, which may be private and mean nothing as words.

They are counted like any word, but get no entry in a model, an export or a list of terms.
"""

import re

# None is shorter than a@b.c.
_MIN_LENGTH = 5
# Every one matches this, which is quick enough to sift a large table with.
MAY_BE_IDENTIFIER = r"[0-9@/:=.\\]|[^ ]{16}"
_ADDRESS = re.compile(
    r"""
    :// | \bwww\d?\.\w | ^(?:mailto|tel|urn|data|doi|jdbc):\S
    | \w@[\w-]+\.\w | [:/]\S{1,128}@\w | ^@\w{3} | @localhost  # e-mail, user:password@host, @handle
    | \w\w\.[a-z]{2,6}(?:/\w|:\d) | localhost:\d           # example.org/news, example.org:8080
    | \w\.[\w-]{2,63}\.(?:com|org|net|edu|gov|io|int|local|internal)\b
    | (?<![\d.])\d{1,3}(?:\.(?!0\d)\d{1,3}){3}(?!\.?\d)    # IPv4, but not 1.000.000.000
    | (?:[0-9a-f]{1,4}:){4}[0-9a-f] | \d::[0-9a-f]           # IPv6 and MAC
    | ^\W?(?:~|\.{0,2})/[\w.-]+/ | \b[a-z]:\\ | \\\\\w | \w\\[\w.-]+\\ | /[\w-]+\.[a-z]{2,4}$  # paths
    | (?:key|token|secret|passw(?:or)?d|pwd)=\S | [?&]\w+=\w
    """,
    re.VERBOSE,
)
_KEY_WITH_PREFIX = re.compile(
    r"\b(?:(?:[spr]k_(?:live|test)|gh[opsur]|github_pat|hf|npm)_|(?:glpat|xox[abprs]|sk-(?:proj|ant))-"
    r"|a[ks]ia(?=[a-z0-9]{16}\b)(?!n)|aiza|eyj)[a-z0-9_-]{16}"
)
# Telephone, card and account numbers have nine digits or more. Dates and spans of years have eight.
_LONG_NUMBER = re.compile(r"\d(?:[-/)]{0,2}\d){8,}")
_ALPHANUMERIC = re.compile(r"[a-z0-9]{10,}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}")
_HASH = re.compile(r"(?:0x)?[0-9a-f]{12,}")
_FORMULA = re.compile(r"(?:(?:[bchknopsfi]|br|ca|cl|co|fe|mg|na|si|al)+\d{1,3})+[a-z]{0,3}")
_DIGITS_BETWEEN_LETTERS = re.compile(r"(?<=[a-z])\d+(?=[a-z])")
_UNPRONOUNCEABLE = re.compile(r"q[^uaei]|[^aeiouy\d]{10}")
_LONG_RUN = 16  # Letters and digits in a row. From here on, one digit inside gives an id away.
_MAX_RUN = 64  # No word in use is longer.


def is_identifier(word: str) -> bool:
    """Whether a word is an address or a long id: a URL, e-mail or IP address, path, hash, key or number."""
    if len(word) < _MIN_LENGTH or (
        len(word) < _LONG_RUN and word.replace("-", "").replace("'", "").isalpha()
    ):
        return False
    word = word.lower()
    return bool(
        _ADDRESS.search(word)
        or _UUID.search(word)
        or _KEY_WITH_PREFIX.search(word)
        or any(not number.endswith("000000") for number in _LONG_NUMBER.findall(word))
        or any(map(_is_random, _ALPHANUMERIC.findall(word)))
    )


def holds_identifier(phrase: str) -> bool:
    """The same for a word, or for any word of a phrase with spaces."""
    return any(map(is_identifier, phrase.split(" ")))


def _is_random(run: str) -> bool:
    """Whether a run of letters and digits reads like a hash or a key, and not like a word or a formula."""
    if len(run) > _MAX_RUN:
        return True
    if run.isdigit() or (len(run) < 24 and _FORMULA.fullmatch(run)):
        return False
    inner_numbers = len(_DIGITS_BETWEEN_LETTERS.findall(run))
    if _HASH.fullmatch(run) or inner_numbers >= 3:
        return True
    return len(run) >= _LONG_RUN and (inner_numbers > 0 or _UNPRONOUNCEABLE.search(run) is not None)
