"""Files without markup: tokenised sentences, and raw text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from addcomp_spark.corpus.formats.base import BLANK_LINE, LINE_END, Document, Format, SentenceLines
from addcomp_spark.corpus.wrapping import unwrapped
from addcomp_spark.text.rules import Tokenization
from addcomp_spark.text.sentences import split_sentences

# Tokenisers leave the stop on abbreviations, most of which are shorter than three lower-case letters.
_ATTACHED = regex.compile(
    r"[\p{Terminal_Punctuation}](?<=[\p{Ll}\p{Lo}\p{M}]{3}.|\p{L}[^.]|\p{Lu}{4}.)[\"'”’)]*(?!\S)"
    r"|[。、，](?<=\p{L}.)"
    r"|[(\"“«„](?<!\S.)(?=\p{L}{2})"
)
# Raw French sets ? ! ; : and its quotation marks apart, and raw Hindi often its stop, so those show nothing.
_DETACHED = regex.compile(r"[[\p{Terminal_Punctuation}(\"“]--[?!;:।]](?<!\S.)(?!\S)", regex.VERSION1)
# Prose has a mark for every ten words or so. Far fewer are leftovers in text that was stripped of them.
_FEWEST_MARKS_PER_WORD = 0.01
# Where to cut a paragraph of megabytes: at a stop, after a word that is best too long for an abbreviation.
_STOPS = (
    re.compile(rb"[a-z]{8}\.\s+(?=[A-Z])|[\x80-\xff]{16}\.\s"),
    re.compile(rb"[a-z]{3}[.!?]\s+(?=[A-Z])"),
)


class Tokens(Format):
    """One sentence a line, taken as written. A blank line ends a document."""

    name = "tokens"
    may_lack_documents = True
    slowness = 1
    tokenization = Tokenization.VERBATIM
    boundaries = (BLANK_LINE, LINE_END)

    def sentence_lines(self, chunk: bytes) -> SentenceLines:
        return SentenceLines(chunk, [])


class Lines(Format):
    """Raw text with a paragraph, or a sentence, on each line."""

    name = "lines"
    may_lack_documents = True
    boundaries = (LINE_END, *_STOPS)
    choice = "Each line is a paragraph or a sentence (--format wrapped joins the lines of hard-wrapped text)"

    def documents(self, chunk: str) -> Iterator[Document]:
        yield Document(split_sentences([chunk], self.options.language))


class Wrapped(Format):
    """Raw text that is hard-wrapped, with blank lines between paragraphs."""

    name = "wrapped"
    may_lack_documents = True
    boundaries = (BLANK_LINE, *_STOPS)
    choice = "The text is hard-wrapped, so its lines are joined (--format lines keeps them apart)"

    def documents(self, chunk: str) -> Iterator[Document]:
        yield Document(split_sentences(unwrapped(chunk), self.options.language))


@dataclass(frozen=True)
class Punctuation:
    """The evidence that tells raw text from tokens: marks that touch a word, and marks that stand alone."""

    words: float = 0
    attached: float = 0
    detached: float = 0

    @staticmethod
    def of(sample: str, weight: float = 1) -> Punctuation:
        counts = len(sample.split()), len(_ATTACHED.findall(sample)), len(_DETACHED.findall(sample))
        return Punctuation(*(weight * count for count in counts))

    def __add__(self, other: Punctuation) -> Punctuation:
        return Punctuation(
            self.words + other.words, self.attached + other.attached, self.detached + other.detached
        )

    @property
    def is_raw(self) -> bool:
        return self.attached > max(self.detached, _FEWEST_MARKS_PER_WORD * self.words)
