"""Reading the phrases that a user lists: one a line, or in one or two columns of a table."""

import os
import re
from collections.abc import Callable, Iterable, Sequence

from addcomp_spark import progress
from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.tabular.rows import NumberedRow, choose_delimiter
from addcomp_spark.tabular.sheet import NUMBER, Sheet, column_name, filled_rows, make_sheet, mostly

# A file of phrases, or the phrases themselves.
PhraseList = str | os.PathLike[str] | Iterable[str | Sequence[str]]

# A longer line is a sentence that has strayed into the list.
MAX_WORDS = 30

# Column names, in order of preference.
_PAIR_NAMES = ("s t", "word1 word2", "w1 w2", "firstword secondword", "modifier head")
_PHRASE_NAMES = (
    "compoundsurface",
    "(phrase|compound|bigram|term|expression|collocation|idiom|mwe|word|text)s?",
)
# A part of speech, as in Reddy's "end-n user-n".
_TAGGED = re.compile(r"(\S+)-[nvjar] (\S+)-[nvjar]")
_WITH_FIGURES = re.compile(rf"(\S+[ _]\S.*?)( +{NUMBER.pattern})+")
# "1. " and "1) ", or a count that is set to the right, as by `uniq -c`.
_LEADING_NUMBER = re.compile(r"^(?: *\d+[.)]| +\d+) +(?=\S)", re.MULTILINE)


def read_phrases(phrases: PhraseList) -> dict[str, str]:
    """Each phrase as written, of any length, by a description of where it stands."""
    if not isinstance(phrases, str | os.PathLike):
        given = (phrase if isinstance(phrase, str) else " ".join(phrase) for phrase in phrases)
        return {f"number {number}": text.strip() for number, text in enumerate(given, 1) if text.strip()}
    source, text = os.fspath(phrases), read_text(phrases)
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > 1 and mostly(_LEADING_NUMBER.match, lines):
        progress.log.info("%s: the numbers that start the lines are no part of the phrases", source)
        text = _LEADING_NUMBER.sub("", text)
    delimiter = choose_delimiter(text.split("\n"))
    found = {}
    rows = filled_rows(text, source, delimiter or "\t")
    if rows and not _is_only_header(rows):
        sheet = _table(rows, source) if delimiter else _lines(rows, source)
        texts = zip(sheet.rows, phrase_texts(sheet), strict=True)
        found = {f"{source}, line {row.line}": phrase for row, phrase in texts if phrase}
        if sheet.names:
            progress.log.info("%s: the phrases start in line %d, below a header", source, sheet.rows[0].line)
    if not found:
        raise InputError(f"{source} lists no phrase. Put one on each line.")
    return found


def listed_words(
    phrases: dict[str, str], normalize: Callable[[str], list[str]], min_words: int = 2
) -> list[list[str]]:
    words = {where: phrase_words(phrase, normalize) for where, phrase in phrases.items()}
    faulty = [
        f"{where}: {phrases[where]!r}" for where in words if not min_words <= len(words[where]) <= MAX_WORDS
    ]
    if faulty:
        raise InputError(
            f"A listed phrase has {min_words} to {MAX_WORDS} words, and {len(faulty):,} of {len(words):,} "
            f"do not. Remove them: {some_of(faulty, '; ')}"
        )
    return list(words.values())


def phrase_words(phrase: str, normalize: Callable[[str], list[str]]) -> list[str]:
    """``a_b`` may be a word of the corpus, but where a phrase is asked for it can only mean ``a b``."""
    words = normalize(phrase)
    return normalize(phrase.replace("_", " ")) if len(words) == 1 else words


def phrase_texts(sheet: Sheet) -> list[str]:
    """The phrase in each row."""
    columns = map(sheet.texts, phrase_columns(sheet))
    texts = [" ".join(" ".join(cells).split()) for cells in zip(*columns, strict=True)]
    tagged = [match for text in texts if (match := _TAGGED.fullmatch(text))]
    return [f"{match[1]} {match[2]}" for match in tagged] if len(tagged) == len(texts) else texts


def phrase_columns(sheet: Sheet) -> list[int]:
    """Those that the header names, or else the first of text, with the next if it holds single words."""
    texts = sheet.text_columns() or [0]
    texts = [column for column in sheet.find("(phrase|compound).+") if column in texts] or texts
    return _named_columns(sheet) or texts[: 1 if mostly(_is_phrase, sheet.texts(texts[0])) else 2]


def _is_only_header(rows: list[NumberedRow]) -> bool:
    names = [column_name(cell) for cell in rows[0].cells]
    return len(rows) == 1 and bool(_named_columns(Sheet("", names, [], 1)))


def _lines(rows: list[NumberedRow], source: str) -> Sheet:
    """Each line is a phrase. Only a single word can be a header, so "phrase book" is none."""
    texts = [" ".join(row.cells) for row in rows]
    if len(texts) > 1 and mostly(_WITH_FIGURES.fullmatch, texts):
        progress.log.info("%s: the numbers that end the lines are no part of the phrases", source)
        texts = [match[1] if (match := _WITH_FIGURES.fullmatch(text)) else text for text in texts]
    sheet = Sheet(
        source, [], [NumberedRow(row.line, [text]) for row, text in zip(rows, texts, strict=True)], 1
    )
    headed = Sheet(source, [texts[0].lower()], sheet.rows[1:], 1)
    return headed if texts[0].isalpha() and _named_columns(headed) else sheet


def _table(rows: list[NumberedRow], source: str) -> Sheet:
    if len(rows) == 1 and sum(map(_is_phrase, rows[0].cells)) > 1:
        raise InputError(f"{source} has several phrases in its only line. Put one on each line.")
    sheet = make_sheet(rows, source, is_header=_named_columns)
    if sheet.names:
        sheet.require_width()
    columns = phrase_columns(sheet)
    if not _named_columns(sheet) and columns != sheet.text_columns():
        chosen = " and ".join(str(column + 1) for column in columns)
        progress.log.info(
            "%s: reading column %s. To read another, call it phrase in a header", source, chosen
        )
    return sheet


def _named_columns(sheet: Sheet) -> list[int]:
    if "headword" in sheet.names or sheet.names in (["term"], ["terms"]):  # They may be single words.
        return sheet.find("headword") or [0]
    for pair in map(str.split, _PAIR_NAMES):
        if all(name in sheet.names for name in pair):
            return [sheet.names.index(name) for name in pair]
    for pattern in _PHRASE_NAMES:
        for column in sheet.find(pattern):
            # Above single words, "compound" is no name but the start of "compound interest".
            if not sheet.rows or mostly(_is_phrase, sheet.texts(column)):
                return [column]
    return []


def _is_phrase(cell: str) -> bool:
    return len(cell.replace("_", " ").split()) > 1
