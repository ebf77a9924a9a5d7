"""The corpus formats. To add one, subclass ``Format``, and list it here and in ``options.FORMAT_NAMES``."""

import re

from addcomp_spark.corpus.formats.base import Format, Head, Unsuitable
from addcomp_spark.corpus.formats.bnc import Bnc
from addcomp_spark.corpus.formats.cells import Table
from addcomp_spark.corpus.formats.conll import Conll
from addcomp_spark.corpus.formats.conllu import Conllu
from addcomp_spark.corpus.formats.delimited import BackslashCsv, Csv, Tsv
from addcomp_spark.corpus.formats.jsonl import JsonLines
from addcomp_spark.corpus.formats.mediawiki import MediaWiki
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.formats.plain import Lines, Tokens, Wrapped
from addcomp_spark.corpus.formats.vertical import Vertical
from addcomp_spark.corpus.formats.wikiextractor import WikiExtractor
from addcomp_spark.corpus.options import AUTO, CorpusOptions

# A file has the first format that recognises it. Parquet is known by its bytes, before that.
_IN_ORDER = (
    Parquet,
    MediaWiki,
    Bnc,
    Vertical,
    WikiExtractor,
    JsonLines,
    Conllu,
    Conll,
    Tsv,
    Csv,
    BackslashCsv,
    Tokens,
    Lines,
    Wrapped,
)
FORMATS: dict[str, type[Format]] = {format_.name: format_ for format_ in _IN_ORDER}

_JSON_LISTS = re.compile(r'\s*(\[\s*)+"(?:[^"\\\n]|\\.)*+("\s*(,\s*"|\]\s*([,\[\]]|\Z))|\\?\Z)')
_OTHER_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html[\s>]|svg\s)", re.IGNORECASE)


def find_format(head: Head, options: CorpusOptions) -> type[Format] | None:
    """The format that is named, or else recognised. None for text without markup."""
    recognised = (format_ for format_ in _IN_ORDER if format_.recognises(head, options))
    if options.text_column and options.format in ("text", "tokens"):  # The format is that of the cells.
        tables = (format_ for format_ in recognised if issubclass(format_, Table))
        return next(tables, FORMATS.get(options.format))
    if options.format != AUTO:
        return FORMATS.get(options.format)
    found = next(recognised, None)
    if found is None and _OTHER_MARKUP.match(head.text):
        raise Unsuitable("is XML or HTML of an unknown kind. Extract its text, or name its --format")
    if found is None and _JSON_LISTS.match(head.text):
        raise Unsuitable('is JSON with lists in place of objects. Write each text as a line {"text": ...}')
    return found
