"""Which columns hold a data set's terms, ratings and sections: by their names, or else by their content."""

import re
from typing import NamedTuple

import numpy as np

from addcomp_spark.counting.phrase_lists import phrase_columns
from addcomp_spark.errors import InputError
from addcomp_spark.tabular.sheet import Sheet

# Names of ratings, the best first. Those that match IDIOMATICITY rate idioms high.
IDIOMATICITY = r"(non|in)compos.*|idiomatic.*|opacity"
_COMPOSITIONALITY = (
    "compositionality",
    r"(mean|avg)?(compositional|literal|transparen).*|comp",
    IDIOMATICITY,
)
_RATINGS = (
    "(?=.)(similarity|relatedness|gold|human)?(score|rating|mean)?|sim",
    "(?!sd|std|.*(sd|std|dev)$).*(score|rating|mean|average|sim|related|gold|human).*",
)
_TERM = (
    "(word|w|term|phrase|sentence|input|s[12]lemma|[ps][12]w(ord)?)([1-4a-d]|one|two|three|four)"
    "|[abcd]|[ab](star|prime|[12])"
)
_NUMERALS = {"one": "1", "two": "2", "three": "3", "four": "4"}
_SECTION = "section|category|type"
_CLASS = f"{_SECTION}|class|pos|label|relation|hilo"
_NUMBERING = "|id|index|no|row|rowid|pairid|item|participant|subject|rater|annotator"
_MAX_CLASSES = 5
_REMEDY = "add a header that calls the columns word1, word2 and score; phrase and score; or a, b, c and d"

# Reddy's header has one name for the two words. A tab follows it, and spaces split the other columns.
REDDY_HEADER = re.compile(r"\A\s*#word(?=\s+Word1_mean )")
# Mitchell and Lapata's names for their types, and the paper's.
PHRASE_TYPES = {
    "verbobjects": "verb-object",
    "compoundnouns": "compound noun",
    "adjectivenouns": "adjective-noun",
}

# Published sets with names of their own: the columns of each term's words, and that of the rating.
_HEADERS = {
    "Grefenstette and Sadrzadeh 2011": (["subject verb object", "subject landmark object"], "input"),
    "Mitchell and Lapata 2008": (["noun verb", "noun landmark"], "input"),
    "BiRD": (["term1", "term2"], "relatednessscore"),
    "SimLex-999": (["word1", "word2"], "simlex999"),
    "SemEval-2013 task 5a": (["phrase", "word"], "similar"),
    "Reddy et al. 2011": (["word1 word2"], "cpdmean"),
    "Cordeiro et al. 2019": (["compoundsurface"], "compositionality"),
}


class ItemColumns(NamedTuple):
    terms: list[list[int]]  # For each term of an item, the columns of its words.
    rating: int | None = None


def names_terms(sheet: Sheet) -> bool:
    """No number gives the header of analogies away, so it is known by its names."""
    return len(sheet.find(_TERM)) >= 3


def choose_columns(sheet: Sheet) -> ItemColumns:
    """One term and a rating, two terms and a rating, or the four terms of an analogy."""
    if published := _published_columns(sheet):
        return published
    numeric = [c for c in range(sheet.width) if sheet.is_numeric(c) and c not in sheet.find(_TERM)]
    if named := [column for name in _COMPOSITIONALITY for column in sheet.find(name) if column in numeric]:
        return ItemColumns([phrase_columns(sheet)], named[0])
    rating = _rating_column(sheet, numeric)
    texts = [c for c in sheet.text_columns() if c not in sheet.find(f"{_CLASS}|{_NUMBERING}")]
    if rating is not None and (len(texts) == 1 or {"modifier", "head"} <= set(sheet.names)):
        return ItemColumns([phrase_columns(sheet) if len(texts) > 1 else texts], rating)
    terms = _term_columns(sheet, texts, sizes=(4,) if rating is None else (2, 4))
    if rating is not None and len(terms) == 4:
        return ItemColumns([terms[:2], terms[2:]], rating)
    return ItemColumns([[column] for column in terms], rating)


def section_column(sheet: Sheet) -> int | None:
    """A column that is named so, or that holds Mitchell and Lapata's phrase types."""
    typed = [column for column, cell in enumerate(sheet.rows[0].cells) if cell in PHRASE_TYPES]
    return next(iter(sheet.find(_SECTION) + typed), None)


def _rating_column(sheet: Sheet, numeric: list[int]) -> int | None:
    named = [[column for column in sheet.find(name) if column in numeric] for name in _RATINGS]
    unnamed = [column for column in numeric if not _is_numbering(sheet, column)]
    last = [column for column in unnamed if not sheet.names and column > max(sheet.text_columns(), default=0)]
    columns = named[0] or named[1] or last or unnamed
    if len(columns) > 1:
        raise InputError(
            f"{sheet.source} has numbers that may be the ratings in columns "
            f"{', '.join(str(column + 1) for column in columns)}. Call the right one score in a header."
        )
    return columns[0] if columns else None


def _term_columns(sheet: Sheet, texts: list[int], sizes: tuple[int, ...]) -> list[int]:
    """Named ones in the order of their names, wherever they stand. Or else the last stretch of text."""
    names = [re.sub("|".join(_NUMERALS), lambda found: _NUMERALS[found[0]], name) for name in sheet.names]
    if len(named := sorted(sheet.find(_TERM), key=names.__getitem__)) in sizes:
        return named
    gaps = np.flatnonzero(np.diff(texts) > 1)
    terms = texts if len(texts) in sizes or not len(gaps) else texts[gaps[-1] + 1 :]
    if len(terms) not in sizes:
        raise InputError(
            f"{sheet.source} is not a data set that can be scored. Rated pairs need two terms and a number "
            f"in each row, and analogies four terms. If it has more columns, {_REMEDY}."
        )
    items = set(zip(*map(sheet.texts, terms), strict=True))
    for column in terms if 2 in sizes else []:
        values = sorted(set(sheet.texts(column)))
        if 1 < len(values) <= min(_MAX_CLASSES, len(items) / 3):
            raise InputError(
                f"{sheet.source}: column {column + 1} holds only {', '.join(values)}, which may be classes "
                f"or words. Remove it, or {_REMEDY}."
            )
    return terms


def _is_numbering(sheet: Sheet, column: int) -> bool:
    if sheet.names:
        return column in sheet.find(_NUMBERING)
    return column == 0 and bool(np.all(np.diff(sheet.numbers(column)) == 1))


def _published_columns(sheet: Sheet) -> ItemColumns | None:
    for terms, rating in _HEADERS.values():
        if set(" ".join([*terms, rating]).split()) <= set(sheet.names):
            words = [[sheet.names.index(word) for word in term.split()] for term in terms]
            return ItemColumns(words, sheet.names.index(rating))
    if _is_turney(sheet):
        return ItemColumns([[0], [1], [4], [5], [6], [7]])
    if _is_rare_words(sheet):
        return ItemColumns([[0], [1]], rating=2)
    return None


def _is_turney(sheet: Sheet) -> bool:
    """A phrase, the answer, the phrase's two words, which are left out, and four wrong answers."""
    cells = sheet.rows[0].cells
    return len(cells) == 8 and sorted(cells[0].split()) == sorted(cells[2:4])


def _is_rare_words(sheet: Sheet) -> bool:
    """Two words, the mean, and then each rater's whole number."""
    if sheet.names or sheet.width < 6 or sheet.text_columns() != [0, 1]:
        return False
    is_whole = [
        all(cell.isdecimal() for cell in sheet.texts(column) if cell) for column in range(2, sheet.width)
    ]
    return not is_whole[0] and all(is_whole[1:])
