"""Version 1 of the token rules. Runs of format 1 were counted with them, so this file never changes."""

import regex

from addcomp_spark.text.normal_forms import normalized

_SPACE = r"\s\x1c-\x1f"
_LETTER = r"\p{L}\p{M}\p{N}"
_RAW_WORD = regex.compile(rf"([{_LETTER}]+(?:['’-][{_LETTER}]+)*)")
_TOKEN_WITH_LETTER = regex.compile(rf"(?<![^{_SPACE}])([^{_SPACE}{_LETTER}]*+[{_LETTER}][^{_SPACE}]*)")


def cut(text: str, is_raw: bool) -> list[str]:
    return (_RAW_WORD if is_raw else _TOKEN_WITH_LETTER).split(text)


def spell(written: str, keep_case: bool) -> str:
    return normalized("NFC", written if keep_case else written.lower()).replace("’", "'")
