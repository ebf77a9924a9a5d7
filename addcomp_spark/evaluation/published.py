"""The published data sets that need more than the usual column names: an entry for each."""

import re
from typing import NamedTuple

from addcomp_spark.tabular.sheet import Sheet

# Reddy's header has one name for the two words. A tab follows it, and spaces split the other columns.
REDDY_HEADER = re.compile(r"\A\s*#word(?=\s+Word1_mean )")
# Mitchell and Lapata's names for their types, and the paper's.
PHRASE_TYPES = {
    "verbobjects": "verb-object",
    "compoundnouns": "compound noun",
    "adjectivenouns": "adjective-noun",
}

# The columns of each term's words, and that of the rating.
_HEADERS = {
    "Grefenstette and Sadrzadeh 2011": (["subject verb object", "subject landmark object"], "input"),
    "Mitchell and Lapata 2008": (["noun verb", "noun landmark"], "input"),
    "BiRD": (["term1", "term2"], "relatednessscore"),
    "SimLex-999": (["word1", "word2"], "simlex999"),
    "SemEval-2013 task 5a": (["phrase", "word"], "similar"),
    "Reddy et al. 2011": (["word1 word2"], "cpdmean"),
    "Cordeiro et al. 2019": (["compoundsurface"], "compositionality"),
}


class Columns(NamedTuple):
    terms: list[list[int]]  # For each term of an item, the columns of its words.
    rating: int | None = None


def published_columns(sheet: Sheet) -> Columns | None:
    for terms, rating in _HEADERS.values():
        if set(" ".join([*terms, rating]).split()) <= set(sheet.names):
            words = [[sheet.names.index(word) for word in term.split()] for term in terms]
            return Columns(words, sheet.names.index(rating))
    if _is_turney(sheet):
        return Columns([[0], [1], [4], [5], [6], [7]])
    if _is_rare_words(sheet):
        return Columns([[0], [1]], rating=2)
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
