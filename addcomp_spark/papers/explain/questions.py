"""What users ask about: word sets and analogies, typed in or read from a file."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.reader import Counts
from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.datasets import Analogies, parse_dataset
from addcomp_spark.papers.explain.picks import SET_SIZES
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.location import Location

FileOrLines = PathLike | Iterable[str]
Words = str | Sequence[str]

EXPLAINED, TOO_RARE, UNKNOWN_WORD, REPEATED_WORD = "explained", "too rare", "unknown word", "repeated word"
_ARROW = re.compile(r"\s*(?:->|→)\s*")


@dataclass(frozen=True)
class Question:
    """Words as the corpus spells them. ``ids`` is None if one of them is not in the lexicon."""

    words: tuple[str, ...]
    ids: tuple[int, ...] | None
    section: str | None = None
    # For a paraphrase: whether the last word is the one that the others are to paraphrase.
    has_target: bool = False


@dataclass(frozen=True)
class Questions:
    name: str
    items: list[Question]
    # One question that was typed in is explained context by context.
    is_typed: bool = False


def typed_paraphrase(counts: Counts, words: Words, word: str | None) -> Questions:
    target = () if word is None else _typed(counts, word, (1,), "The paraphrased word")
    spellings = _typed(counts, words, SET_SIZES, "A word set") + target
    question = Question(spellings, tuple(map(counts.lexicon.id_of, spellings)), has_target=bool(target))
    return Questions(" ".join(spellings), [question], is_typed=True)


def typed_analogy(counts: Counts, words: Words) -> Questions:
    spellings = _typed(counts, words, (4,), "An analogy")
    if len(set(spellings)) < len(spellings):
        raise InputError(f"An analogy takes four different words, and {' '.join(spellings)!r} repeats one.")
    return Questions(
        " ".join(spellings), [Question(spellings, tuple(map(counts.lexicon.id_of, spellings)))], is_typed=True
    )


def read_paraphrases(counts: Counts, source: FileOrLines) -> Questions:
    """A line is a set, such as "man royal", or a set and a word, "man royal -> king"."""
    name, location, text = _read(source, "paraphrases")
    items, normalize = [], normalizer(counts.store)
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not re.match(r"#+(\s|$)", line):
            words, *target = (side.split() for side in _ARROW.split(line))
            # Without an arrow, a third column could be part of the set or the word that it paraphrases.
            is_ambiguous = not target and len(words) > 2 and re.search(r"\t|[,;]\s", line)
            if len(words) not in SET_SIZES or [len(side) for side in target] not in ([], [1]) or is_ambiguous:
                raise InputError(
                    f"{location}, line {number}: cannot read {line!r}. Write 2 or 3 words with spaces "
                    "between them, and then perhaps an arrow and one word, as in: man royal -> king"
                )
            spellings, ids = _look_up(counts, normalize, words + (target[0] if target else []))
            items.append(Question(spellings, ids, has_target=bool(target)))
    return _with_some_known(Questions(name, items), location)


def read_analogies(counts: Counts, source: FileOrLines) -> Questions:
    name, location, text = _read(source, "analogies")
    dataset, normalize = parse_dataset(text, name, location), normalizer(counts.store)
    if not isinstance(dataset, Analogies):
        raise InputError(
            f"{location} holds no analogies. Give a file with the four words of an analogy on each line."
        )
    pairs = zip(dataset.items, dataset.sections, strict=True)
    items = [Question(*_look_up(counts, normalize, terms), section) for terms, section in pairs]
    return _with_some_known(Questions(name, items), location)


def _typed(counts: Counts, words: Words, lengths: Sequence[int], what: str) -> tuple[str, ...]:
    text = words if isinstance(words, str) else " ".join(words)
    if len(spellings := normalizer(counts.store)(text)) not in lengths:
        wanted = " or ".join(map(str, lengths))
        raise InputError(f"{what} takes {wanted} of the corpus's words, and {text!r} has {len(spellings)}.")
    return tuple(spellings)


def _read(source: FileOrLines, default_name: str) -> tuple[str, str, str]:
    """A name, a description for messages, and the text."""
    if isinstance(source, str | os.PathLike | Location):
        file = locate(source)
        return file.name.partition(".")[0] or default_name, str(file), read_text(file)
    return default_name, f"The list of {default_name}", "\n".join(source)


def _look_up(
    counts: Counts, normalize: Callable[[str], list[str]], terms: Sequence[str]
) -> tuple[tuple[str, ...], tuple[int, ...] | None]:
    words, ids = tuple(" ".join(normalize(term)) or term for term in terms), counts.lexicon.ids
    return words, tuple(ids[word] for word in words) if all(word in ids for word in words) else None


def _with_some_known(questions: Questions, location: str) -> Questions:
    if not any(question.ids for question in questions.items):
        raise InputError(f"{location} has no line whose words are all in the run's lexicon. Check the file.")
    return questions
