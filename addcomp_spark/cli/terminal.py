"""Making any text safe to print."""

import re
from typing import TextIO

# Control characters other than the line feed, and the marks that reorder or break a line.
STEERING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_PLAIN_SIGNS = {"–": "-", "−": "-", "≤": "<=", "≥": ">=", "±": "+-", "“": '"', "”": '"', "→": "->", "²": "^2"}
_PLAIN_SIGNS |= {"α": "alpha", "λ": "lambda", "π": "pi", "ρ": "rho", "χ": "chi"}


def visible(text: str, stream: TextIO) -> str:
    """Text must not steer the terminal, nor fail in a narrow encoding."""
    escaped = STEERING.sub(lambda match: ascii(match[0])[1:-1], text)
    return re.sub(
        r"[^\x00-\x7f]",
        lambda match: _encodable(match[0], getattr(stream, "encoding", None) or "utf-8"),
        escaped,
    )


def _encodable(character: str, encoding: str) -> str:
    if character.encode(encoding, "ignore"):
        return character
    return _PLAIN_SIGNS.get(character, ascii(character)[1:-1])
