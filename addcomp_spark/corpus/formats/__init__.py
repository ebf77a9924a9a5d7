"""The corpus formats. To add one, subclass ``Format``, and list it here and in ``options.FORMAT_NAMES``."""

import re

from addcomp_spark.corpus.compression import ending_of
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
from addcomp_spark.corpus.wrapping import is_wrapped

_BY_ENDING: dict[type[Format], tuple[str, ...]] = {
    Csv: ("csv", "psv"),
    Tsv: ("tsv", "tab"),
    JsonLines: ("jsonl", "ndjson"),
    Conllu: ("conllu", "conllup"),
    Conll: ("conll", "conllx", "iob", "iob2", "bio", "bioes"),
    Vertical: ("vert", "vrt"),
}
# These say what they are, by a root element or by fixed syntax. Parquet is known by its bytes, before this.
_BY_SIGNATURE = (MediaWiki, Bnc, Vertical, WikiExtractor, JsonLines, Conllu, Conll)
_BY_OPTION = (Parquet, BackslashCsv, Tokens, Lines, Wrapped)
FORMATS = {format_.name: format_ for format_ in (*_BY_ENDING, *_BY_SIGNATURE, *_BY_OPTION)}

_OTHER_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html[\s>]|svg\s)", re.IGNORECASE)


def find_format(head: Head, options: CorpusOptions) -> type[Format]:
    """The format that is named, or else shown by the file's signature or ending, or else raw text."""
    found = _own_format(head, options)
    if options.text_column and options.format in ("text", "tokens") and found and issubclass(found, Table):
        return found  # The named format is that of its cells.
    if options.format in FORMATS:
        return FORMATS[options.format]
    if options.format == AUTO:
        if found:
            return found
        if _OTHER_MARKUP.match(head.text):
            raise Unsuitable("is XML or HTML of an unknown kind. Extract its text, or name its --format")
        if ending_of(head.file) == "json":
            raise Unsuitable(
                'is JSON with lists in place of objects. Write each text as a line {"text": ...}'
            )
    return Wrapped if is_wrapped(head.text) else Lines


def _own_format(head: Head, options: CorpusOptions) -> type[Format] | None:
    ending = ending_of(head.file)
    found = [format_ for format_ in _BY_SIGNATURE if format_.recognises(head, options)]
    found += [format_ for format_, endings in _BY_ENDING.items() if ending in endings]
    if not found and options.text_column and Csv.recognises(head, options):
        return Csv
    return found[0] if found else None
