"""The kinds of data set, and reading them. An item is a tuple of terms, each as the file writes it."""

import re
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from addcomp_spark import progress
from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.columns import (
    IDIOMATICITY,
    PHRASE_TYPES,
    REDDY_HEADER,
    choose_columns,
    names_terms,
    section_column,
)
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.tabular.rows import choose_delimiter
from addcomp_spark.tabular.sheet import Sheet, column_name, filled_rows, make_sheet

Items = list[tuple[str, ...]]

_HEADING = re.compile(r'\s*"?:\s*([^\t;,"]*[^\s;,"])[\s;,"]*')
_COMMENT = re.compile(r'"?#+(\s|$)')
# A part of speech, as in MEN's "sun-n".
_TAG = re.compile(r"-[nvjar](?= |$)")


@dataclass(frozen=True)
class Dataset:
    name: str
    items: Items
    sections: list[str | None]  # Of each item.

    @property
    def task(self) -> str:
        raise NotImplementedError

    def content(self) -> list:
        """What the scores depend on."""
        return [self.items, self.sections]


@dataclass(frozen=True)
class RatedPairs(Dataset):
    """An item has one rating, or one from each of several raters."""

    ratings: np.ndarray
    rated: np.ndarray  # The item of each rating.

    @property
    def task(self) -> str:
        has_phrases = any(re.search(r"[\s_]", term) for item in self.items for term in item)
        return "phrase similarity" if has_phrases else "word similarity"

    def content(self) -> list:
        return [*super().content(), self.ratings.tolist(), self.rated.tolist()]


@dataclass(frozen=True)
class RatedPhrases(Dataset):
    """An item is one phrase. A higher rating means that it is more compositional."""

    ratings: np.ndarray
    task = "compositionality"


class Analogies(Dataset):
    """An item is (a, b, c, d): a is to b as c is to d."""

    task = "analogy"


class Choices(Dataset):
    """An item is a phrase, the word that means the same, and some words that do not."""

    task = "multiple choice"


def read_dataset(path: PathLike, name: str | None = None) -> Dataset:
    file = locate(path)
    return parse_dataset(read_text(file), name or file.name, str(file))


def parse_dataset(text: str, name: str, source: str) -> Dataset:
    """``source`` is what messages call the text."""
    sheet, sections = _sheet_and_sections(text, source)
    terms, rating = choose_columns(sheet)
    items = _items(sheet, terms, sections)
    if rating is None:
        return (Analogies if len(terms) == 4 else Choices)(name, items, sections)
    ratings = sheet.numbers(rating)
    if rating in sheet.find(IDIOMATICITY):
        progress.log.info("%s: by its heading, a high rating marks an idiom, so the scale is reversed", name)
        ratings = -ratings
    kept = [index for index, item in enumerate(items) if all(item) and not np.isnan(ratings[index])]
    if not kept:
        raise InputError(f"{source} holds no rating. Give each row a number.")
    if len(kept) < len(items):
        progress.log.warning("%s: left out %d rows that are not rated", name, len(items) - len(kept))
    items, sections = [items[index] for index in kept], [sections[index] for index in kept]
    if len(terms) == 1:
        return _rated_phrases(name, items, ratings[kept])
    if len(terms[0]) > 1:
        progress.log.info("%s: the words of a row make two phrases, such as %r and %r", name, *items[0])
    sections = [PHRASE_TYPES.get(column_name(section or ""), section) for section in sections]
    return _rated_pairs(name, items, sections, ratings[kept])


def _sheet_and_sections(text: str, source: str) -> tuple[Sheet, list[str | None]]:
    """A row's section is in a column, or in the last line above it of the form ": section"."""
    text, is_reddy = REDDY_HEADER.subn("word1 word2", text)
    lines = text.split("\n")
    headings = {n: match[1] for n, line in enumerate(lines, 1) if (match := _HEADING.fullmatch(line))}
    lines = ["" if n in headings or _COMMENT.match(line) else line for n, line in enumerate(lines, 1)]
    delimiter = " " if is_reddy else choose_delimiter(lines) or " "
    rows = filled_rows("\n".join(lines), source, delimiter)
    while len(rows) > 1 and len(rows[0].cells) == 1:  # A title
        del rows[0]
    sheet = make_sheet(rows, source, is_header=names_terms)
    if delimiter == " " and len(sheet.rows[0].cells) < len(sheet.names):  # Its names hold spaces.
        sheet = make_sheet(sheet.rows, source, is_header=names_terms)
    sheet.require_width(min_width=sheet.width if delimiter == " " else 0)
    if (column := section_column(sheet)) is not None:
        return sheet, [section or None for section in sheet.texts(column)]
    starts, names = list(headings), [None, *headings.values()]
    return sheet, [names[bisect(starts, row.line)] for row in sheet.rows]


def _items(sheet: Sheet, terms: list[list[int]], sections: list[str | None]) -> Items:
    cells = {column: sheet.texts(column) for term in terms for column in term}
    if all(_TAG.search(word) for texts in cells.values() for text in texts for word in text.split()):
        cells = {column: [_TAG.sub("", text) for text in texts] for column, texts in cells.items()}
    items = []
    for index, (row, section) in enumerate(zip(sheet.rows, sections, strict=True)):
        if len(terms) > 1 and not all(texts[index] for texts in cells.values()):
            raise sheet.fault(row, f"{len(cells)} terms are needed. Complete the line or remove it")
        # Mitchell and Lapata put the object before its verb.
        step = -1 if column_name(section or "") == "verbobjects" else 1
        items.append(tuple(" ".join(cells[c][index] for c in term[::step]).strip() for term in terms))
    return items


def _rated_phrases(name: str, items: Items, ratings: np.ndarray) -> RatedPhrases:
    by_phrase = defaultdict(list)
    for item, rating in zip(items, ratings, strict=True):
        by_phrase[item].append(rating)
    means = np.array([np.mean(values) for values in by_phrase.values()])
    return RatedPhrases(name, list(by_phrase), [None] * len(means), means)


def _rated_pairs(name: str, pairs: Items, sections: list[str | None], ratings: np.ndarray) -> RatedPairs:
    keys = list(zip(pairs, sections, strict=True))
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    rated = np.array([numbers[key] for key in keys])
    # WordSim-353 lists one pair twice. That does not make it a set of single raters' judgements.
    if np.median(np.bincount(rated)) == 1:
        return RatedPairs(name, pairs, sections, ratings, np.arange(len(pairs)))
    return RatedPairs(
        name, [pair for pair, _ in numbers], [section for _, section in numbers], ratings, rated
    )
