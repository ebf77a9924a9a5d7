"""Files without markup: tokenised sentences, and raw text."""

import re
from collections.abc import Iterator

import pyarrow as pa

from addcomp_spark.corpus.formats.base import BLANK_LINE, LINE_END, Document, Format, SentenceLines, before
from addcomp_spark.corpus.formats.gutenberg import without_licence
from addcomp_spark.corpus.hyphenation import without_hyphenation
from addcomp_spark.corpus.wrapping import unwrapped, with_line_ends
from addcomp_spark.text.rules import Tokenization
from addcomp_spark.text.sentences import split_sentences

_BLANK_LINES = re.compile(rb"\n(?:[ \t\r]*\n)+")
_TEXT_IN_LINE = re.compile(rb"[^\S\n]*+\S")
# The end of the first line with text. It looks ahead to give up quickly where there is no line end.
_AFTER_TEXT = re.compile(rb"\A(?=[^\n]*+\n)(?s:.*?)\S[ \t\r]*\n")
# Where to cut a paragraph of megabytes: at a stop, after a word that is best too long for an abbreviation.
# Each starts with the stop, which makes a search through text without one quick.
_STOPS = (
    re.compile(rb"\.(?:(?<=[a-z]{8}\.)\s+(?=[A-Z])|(?<=[\x80-\xff]{16}\.)\s)"),
    re.compile(rb"[.!?](?<=[a-z]{3}.)\s+(?=[A-Z])"),
)


class Tokens(Format):
    """One sentence a line, taken as written. A blank line ends a document."""

    name = "tokens"
    may_lack_documents = True
    slowness = 1
    tokenization = Tokenization.VERBATIM
    # The blank line goes with the next chunk, and shows that it continues no document.
    boundaries = (before(rb"\r?\n"), _AFTER_TEXT)

    def sentence_lines(self, chunk: bytes) -> SentenceLines:
        lines = chunk.strip()
        offsets = [0, *(match.end() for match in _BLANK_LINES.finditer(lines))] if lines else []
        continues = _TEXT_IN_LINE.match(chunk) is not None
        return SentenceLines(lines, offsets, pa.table({"id": pa.nulls(len(offsets))}), continues)


class Lines(Format):
    """Raw text with a paragraph, or a sentence, on each line."""

    name = "lines"
    may_lack_documents = True
    boundaries = (LINE_END, *_STOPS)
    choice = "Each line is a paragraph or a sentence (--format wrapped joins the lines of hard-wrapped text)"

    def documents(self, chunk: str) -> Iterator[Document]:
        yield Document(split_sentences([_own_text(chunk)], self.options.language))


class Wrapped(Format):
    """Raw text that is hard-wrapped, with blank lines between paragraphs."""

    name = "wrapped"
    may_lack_documents = True
    boundaries = (BLANK_LINE, *_STOPS)
    choice = "The text is hard-wrapped, so its lines are joined (--format lines keeps them apart)"

    def documents(self, chunk: str) -> Iterator[Document]:
        paragraphs = unwrapped(without_hyphenation(_own_text(chunk)))
        yield Document(split_sentences(paragraphs, self.options.language))


def _own_text(chunk: str) -> str:
    return with_line_ends(without_licence(chunk))
