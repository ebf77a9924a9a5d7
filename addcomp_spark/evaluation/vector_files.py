"""Other tools' vectors as a system: word2vec text and binary, and GloVe text, which has no line of sizes."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from addcomp_spark.corpus.compression import unpacked
from addcomp_spark.corpus.decoding import encoding_of, read_lines
from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import WordVectors
from addcomp_spark.model.lengths import to_unit
from addcomp_spark.model.vocabulary import Vocabulary, WordIds
from addcomp_spark.storage.location import Location

KeyedVectors = Iterator[tuple[str, np.ndarray]]

_SIZES = re.compile(r"\s*(\d+)[ \t]+([1-9]\d*)\s*")
_FIRST_ENTRY = re.compile(rb"\s*\d+ +(\d+)[ \r]*\n\s*\S+[ \t]")
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x19]")
_NUMBERS_ONLY = re.compile(rb"[-+.,\deE \t]+(\r|\n|$)")
_FORMATS = "word2vec text, word2vec binary or GloVe text"
# How the files start that users give in place of vectors.
_MISTAKEN = {
    rb"PK\x03\x04": "a zip archive. Unpack it, and give the file of vectors in it",
    rb"(?s).{257}ustar[\0 ]": "a tar archive. Unpack it, and give the file of vectors in it",
    rb"\xba\x16\x4f\x2f": "a fastText model. Give the .vec file that goes with it",
    rb"\x80[\x02-\x05]": "a pickle, such as a gensim model. Write its vectors with save_word2vec_format",
    rb"\x93NUMPY": f"a NumPy array, which holds no words. Give {_FORMATS}",
}


def system_of_file(
    file: Location, name: str, normalize: Callable[[str], list[str]], *, keep_case: bool
) -> System:
    """A term is looked up as it is written, and failing that as the run's corpus would have it.

    Unless case is kept, the first of the keys that differ only in case stands for them all.
    Unknown words are passed over, as in gensim's mean vector.
    """

    def key_of(text: str) -> str:
        return unicodedata.normalize("NFC", text if keep_case else text.lower())

    def words(text: str) -> list[str]:
        tokens = [key_of(token) for token in text.split()]
        return [word for token in tokens for word in ([token] if token in ids else normalize(token))]

    ids: dict[str, int] = {}
    rows: list[np.ndarray] = []
    for key, vector in read_vectors(file):
        if key and ids.setdefault(key_of(key), len(rows)) == len(rows):
            rows.append(vector)
    if not rows:
        raise InputError(f"{file} has no word before its numbers. Start each line with one.")
    vectors = np.vstack(rows)
    if not np.isfinite(vectors).all():
        key = list(ids)[np.isfinite(vectors).all(axis=1).argmin()]
        raise InputError(f"{file}: the vector of {key!r} holds NaN or infinity. Remove it, or train again.")
    vocabulary, units = Vocabulary(ids, words), to_unit(vectors)[0]

    def known_ids(text: str) -> WordIds:
        return tuple(ids[word] for word in vocabulary.words(text) if word in ids)

    return System.averaging(name, vocabulary, WordVectors(units, units, units), known_ids)


def check_vector_file(file: Location) -> bytes:
    """Its first bytes, unless they show that it is something else."""
    head = next(unpacked(file), b"")
    for start, what in _MISTAKEN.items():
        if re.match(start, head):
            raise InputError(f"{file} is {what}.")
    return head


def read_vectors(file: Location) -> KeyedVectors:
    """Each key with its vector. The content shows the format, and may be compressed."""
    head = check_vector_file(file)
    return _binary_entries(file) if _is_binary(head) else _text_entries(file, encoding_of(head))


def _is_binary(head: bytes) -> bool:
    """Whether a line of sizes and a key are followed by something other than text."""
    if not (entry := _FIRST_ENTRY.match(head)):
        return False
    rest, dim = head[entry.end() :], int(entry[1])
    numbers = _NUMBERS_ONLY.match(rest)
    if numbers and len(numbers[0].split()) == dim:
        return False
    return bool(_NOT_IN_TEXT.search(rest)) or not rest[: 4 * dim].isascii()


def _binary_entries(file: Location) -> KeyedVectors:
    """A line feed may or may not follow each vector."""
    pieces = unpacked(file)
    sizes, _, held = next(pieces).lstrip().partition(b"\n")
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


def _text_entries(file: Location, encoding: str) -> KeyedVectors:
    lines: Iterator[tuple[int, str]] = enumerate(read_lines(file, encoding), 1)
    lines = ((number, line) for number, line in lines if line.strip(" \t\n\x1a"))
    first = next(lines, (0, ""))
    if sizes := _SIZES.fullmatch(first[1]):
        size, dim = int(sizes[1]), int(sizes[2])
    elif (numbers := _fields(first[1])[1:]) and all(map(_is_number, numbers)):
        size, dim, lines = None, len(numbers), chain([first], lines)
    else:
        raise InputError(f"{file} does not start like a file of vectors. Give {_FORMATS}.")
    done = 0
    for number, line in lines:
        try:
            yield _entry(line, dim)
        except ValueError:
            raise InputError(
                f"{file}, line {number:,}: a word and {dim} numbers such as -0.25 are expected. "
                f"Correct the line, and check that the file is whole and is {_FORMATS}."
            ) from None
        done += 1
    if not done or size not in (None, done):
        raise _wrong_size(file, done, size or 0)


def _entry(line: str, dim: int) -> tuple[str, np.ndarray]:
    """A key may hold spaces, or be one and so come out empty. So the numbers are counted from the end."""
    fields = _fields(line)
    words, numbers = fields[:-dim], fields[-dim:]
    is_short = len(numbers) < dim or not (words or line[0] in " \t")
    is_long = len(words) > 1 and _is_number(words[-1])
    if is_short or is_long:
        raise ValueError
    return " ".join(words), np.array(numbers, np.float32)


def _fields(line: str) -> list[str]:
    """Not ``split()``, for any other white space may be a key."""
    return list(filter(None, line.rstrip("\n").replace("\t", " ").split(" ")))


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
