"""What JSON Lines, CSV and Parquet share: finding the text column, and reading one of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from addcomp_spark.corpus.formats.base import Format, Malformed, Unsuitable
from addcomp_spark.corpus.normalize import Tokenization
from addcomp_spark.corpus.sentences import split_sentences
from addcomp_spark.corpus.wrapping import is_wrapped, unwrapped

_USUAL_NAMES = ("text", "content", "body", "sentence", "tokens")
_NAMES_SHOWN = 12
_WRAP_SAMPLE = 4000


@dataclass(frozen=True)
class Table(Format):
    """Each cell of the text column is a document."""

    holds_lists: bool = False

    @property
    def tokenization(self) -> Tokenization:
        is_tokens = self.holds_lists or self.options.format == "tokens"
        return Tokenization.VERBATIM if is_tokens else Tokenization.RAW

    def sentences(self, cell: Any) -> list[str]:
        """A cell is text, or a sentence as a list of tokens, or a list of such sentences."""
        is_raw = self.tokenization is Tokenization.RAW
        if isinstance(cell, dict):
            raise Malformed("has an object as its text. Name a field inside it, as in --text-column a.b")
        if isinstance(cell, list):
            sentences = cell if any(isinstance(item, list) for item in cell) else [cell]
            lines = [_joined(tokens) for tokens in sentences if tokens]
        else:
            text = "" if cell is None else str(cell).replace("\r\n", "\n").replace("\r", "\n")
            wrapped = is_raw and "\n" in text and is_wrapped(text[:_WRAP_SAMPLE])
            lines = unwrapped(text) if wrapped else text.split("\n")
        return split_sentences(lines, self.options.language) if is_raw else lines


def find_column(names: Sequence[str], wanted: str | None) -> str | None:
    """The wanted column, or else one with a usual name. Case and padding count only to break a tie."""
    if wanted in names:
        return wanted
    plain = {name.strip().casefold(): name for name in reversed(names)}
    return next(
        (plain[key] for key in ([wanted.casefold()] if wanted else _USUAL_NAMES) if key in plain), None
    )


def choose_column(names: Sequence[str], textual: Sequence[str], wanted: str | None) -> str:
    """``textual`` are those of the columns that can hold text."""
    if found := find_column(textual, wanted):
        return found
    if wanted is None and len(textual) == 1:
        return textual[0]
    shown = ", ".join(repr(name[:40]) for name in names[:_NAMES_SHOWN]) + ", ..." * (
        len(names) > _NAMES_SHOWN
    )
    remedy = f"Its columns are {shown or 'none'}; name one that holds text with --text-column"
    if wanted is None:
        raise Unsuitable(f"has no column called 'text'. {remedy}")
    if find_column(names, wanted):
        raise Malformed(f"has neither strings nor lists of strings in column {wanted!r}. {remedy}")
    raise Malformed(f"has no column {wanted!r}. {remedy}")


def _joined(tokens: Any) -> str:
    try:
        return " ".join(filter(None, tokens)).replace("\n", " ")
    except TypeError:
        raise Malformed("has a list of other things than strings as its text. Check --text-column") from None
