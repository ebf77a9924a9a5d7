"""Vectors from other tools: word2vec text and binary, and GloVe text, which has no line of sizes."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np

from addcomp_spark.corpus.compression import unpacked
from addcomp_spark.corpus.decoding import as_utf8, encoding_of, text_lines
from addcomp_spark.embeddings.stored import to_unit
from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.systems import KnownWordsSystem
from addcomp_spark.model.vocabulary import Vocabulary
from addcomp_spark.storage.location import Location

Entries = Iterator[tuple[str, np.ndarray]]

_SIZES = re.compile(r"\s*(\d+)[ \t]+(\d+)\s*")
_FIRST_ENTRY = re.compile(rb"\s*\d+ +(\d+)[ \r]*\n\s*\S+[ \t]")
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x19]")
_NUMBERS_ONLY = re.compile(rb"[-+.,\deE \t]+(\r|\n|$)")
_FORMATS = "word2vec text, word2vec binary or GloVe text"


def outside_system(
    file: Location, name: str, normalize: Callable[[str], list[str]], *, keep_case: bool
) -> KnownWordsSystem:
    """A term is looked up as it is written, and failing that as the run's corpus would have it.

    Unless case is kept, the first of the keys that differ only in case stands for them all.
    """

    def key_of(text: str) -> str:
        return unicodedata.normalize("NFC", text if keep_case else text.lower())

    def words(text: str) -> list[str]:
        tokens = [key_of(token) for token in text.split()]
        return [word for token in tokens for word in ([token] if token in ids else normalize(token))]

    ids: dict[str, int] = {}
    rows: list[np.ndarray] = []
    for key, vector in read_vectors(file):
        if ids.setdefault(key_of(key), len(rows)) == len(rows):
            rows.append(vector)
    vectors = np.vstack(rows)
    if not np.isfinite(vectors).all():
        key = list(ids)[np.isfinite(vectors).all(axis=1).argmin()]
        raise InputError(f"{file}: the vector of {key!r} holds NaN or infinity. Remove it, or train again.")
    return KnownWordsSystem(name, Vocabulary(ids, words), *[to_unit(vectors)[0]] * 3)


def read_vectors(file: Location) -> Entries:
    """Each key with its vector. The content shows the format, and may be compressed."""
    pieces = unpacked(file)
    head = next(pieces, b"")
    read = _binary_entries if _is_binary(head) else _text_entries
    return read(file, head, pieces)


def _is_binary(head: bytes) -> bool:
    """Whether a line of sizes and a key are followed by something other than text."""
    if not (entry := _FIRST_ENTRY.match(head)):
        return False
    rest, dim = head[entry.end() :], int(entry[1])
    numbers = _NUMBERS_ONLY.match(rest)
    if numbers and len(numbers[0].split()) == dim:
        return False
    return bool(_NOT_IN_TEXT.search(rest)) or not rest[: 4 * dim].isascii()


def _binary_entries(file: Location, head: bytes, pieces: Iterator[bytes]) -> Entries:
    """A line feed may or may not follow each vector."""
    sizes, _, held = head.lstrip().partition(b"\n")
    (size, dim), start = map(int, sizes.split()), 0
    for done in range(size):
        while (space := held.find(b" ", start)) < 0 or space + 1 + 4 * dim > len(held):
            if (piece := next(pieces, None)) is None:
                raise _wrong_size(file, done, size)
            held, start = held[start:] + piece, 0
        # word2vec cuts long keys at a byte, which may be inside a character.
        yield (
            held[start:space].lstrip(b"\n").decode(errors="replace"),
            np.frombuffer(held, "<f4", dim, space + 1),
        )
        start = space + 1 + 4 * dim
    if not size or (held[start:] + next(pieces, b"")).strip():
        raise InputError(f"{file} does not hold the {size:,} vectors that it announces. Write it again.")


def _text_entries(file: Location, head: bytes, pieces: Iterator[bytes]) -> Entries:
    decoded = text_lines(as_utf8(chain([head], pieces), encoding_of(head)))
    lines = ((number, line) for number, line in enumerate(decoded, 1) if line.strip(" \t\n\x1a"))
    size, dim, lines_of_vectors = _sizes(file, lines)
    done = 0
    for done, (number, line) in enumerate(lines_of_vectors, 1):  # noqa: B007
        # GloVe's larger files have a few keys with spaces, so the numbers are counted from the end.
        key, *numbers = line.rsplit(maxsplit=dim)
        if len(numbers) == dim - 1 and line[0].isspace() and line[0] not in " \t":
            key, numbers = line[0], [key, *numbers]  # The key is a wide space.
        try:
            if len(numbers) != dim or (" " in key.strip() and _is_number(key.split()[-1])):
                raise ValueError
            yield key.strip(" \t"), np.array(numbers, np.float32)
        except ValueError:
            raise InputError(
                f"{file}, line {number:,}: a word and {dim} numbers such as -0.25 are expected. "
                f"Correct the line, and check that the file is whole and is {_FORMATS}."
            ) from None
    if not done or size not in (None, done):
        raise _wrong_size(file, done, size or 0)


def _sizes(
    file: Location, lines: Iterator[tuple[int, str]]
) -> tuple[int | None, int, Iterable[tuple[int, str]]]:
    """The announced number of vectors, their dimension, and the lines that hold them."""
    number, line = next(lines, (0, ""))
    if (sizes := _SIZES.fullmatch(line)) and int(sizes[2]):
        return int(sizes[1]), int(sizes[2]), lines
    numbers = line.split()[1:]
    if not numbers or not all(map(_is_number, numbers)):
        raise InputError(f"{file} does not start like a file of vectors. Give {_FORMATS}.")
    return None, len(numbers), chain([(number, line)], lines)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _wrong_size(file: Location, found: int, announced: int) -> InputError:
    return InputError(
        f"{file} announces {announced:,} vectors and holds {found:,}. Copy it again, or correct line 1."
    )
