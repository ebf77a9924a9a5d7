"""Regular plurals, by their endings alone, so that a shipped model needs no dictionary for them."""

import re

# For each language, pairs of an ending and its replacement. The first that fits is taken.
_ROMANCE = ((r"(?<=[lnrdz])es$|(?<=[lnrdz])e$|s$", ""),)
_ENDINGS = {
    "en": ((r"(?<=.[^aeiou])ies?$", "y"), (r"(?<=..[sxzo]|.[cs]h)es?$|(?<![su])s$", "")),
    "fr": ((r"(?<!e)aux$", "al"), (r"[sx]$", "")),
    "nl": ((r"heden$", "heid"), (r"(?:en|e?s|e)$", "")),
    "de": ((r"(?:e[nrs]?|s)$", ""),),
    "it": ((r"[aeio]$", ""),),
    "es": _ROMANCE,
    "pt": ((r"ões$", "ão"), *_ROMANCE),
}
_PATTERNS = {code: [(re.compile(old), new) for old, new in pairs] for code, pairs in _ENDINGS.items()}
_MIN_LENGTH = 4
_MAX_ENDING = 5


def without_plural(word: str, language: str) -> str:
    """What a word and its plural share. It need not be a word: box and boxes give `box`, but size `siz`."""
    if language == "en" and not word.endswith(("e", "s")):  # Only a short cut.
        return word
    if len(word) >= _MIN_LENGTH:
        for ending, replacement in _PATTERNS.get(language, ()):
            if found := ending.search(word, len(word) - _MAX_ENDING):
                return word[: found.start()] + replacement
    return word
