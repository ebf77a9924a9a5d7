"""Unicode's normal forms, in linear time."""

import unicodedata
from itertools import groupby
from typing import Literal

_MAX_SHORT_LENGTH = 100


def normalized(form: Literal["NFC", "NFKC"], word: str) -> str:
    """Python orders combining marks in quadratic time, so those of a long word are sorted beforehand."""
    if len(word) > _MAX_SHORT_LENGTH and not word.isascii():
        apart = "".join([unicodedata.normalize("NFD" if form == "NFC" else "NFKD", each) for each in word])
        runs = groupby(apart, key=lambda each: unicodedata.combining(each) > 0)
        word = "".join(["".join(sorted(run, key=unicodedata.combining)) for _, run in runs])
    return unicodedata.normalize(form, word)
