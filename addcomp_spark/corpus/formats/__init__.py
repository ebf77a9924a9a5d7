"""The corpus formats. To add one, subclass ``Format``, and list it here and in ``options.FORMAT_NAMES``."""

import re

from addcomp_spark.corpus.compression import Readable, ending_of
from addcomp_spark.corpus.formats.base import Format, Head, Unsuitable
from addcomp_spark.corpus.formats.bnc import Bnc
from addcomp_spark.corpus.formats.cells import TableFormat
from addcomp_spark.corpus.formats.conll import Conll
from addcomp_spark.corpus.formats.conllu import Conllu
from addcomp_spark.corpus.formats.converted import Converted
from addcomp_spark.corpus.formats.delimited import BackslashCsv, Csv, Tsv
from addcomp_spark.corpus.formats.jsonl import JsonLines
from addcomp_spark.corpus.formats.marked_up import Html, Markdown, Tei
from addcomp_spark.corpus.formats.mediawiki import MediaWiki
from addcomp_spark.corpus.formats.messages import Mail, Subtitles
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.formats.pdf import Pdf
from addcomp_spark.corpus.formats.plain import Lines, Tokens, Wrapped
from addcomp_spark.corpus.formats.ris import Ris
from addcomp_spark.corpus.formats.vertical import Vertical
from addcomp_spark.corpus.formats.wikiextractor import WikiExtractor
from addcomp_spark.corpus.formats.word import Word
from addcomp_spark.corpus.options import AUTO, CorpusOptions

# Signatures are tried in this order.
_ALL: tuple[type[Format], ...] = (
    *(MediaWiki, Bnc, Html, Vertical, Tei, WikiExtractor, JsonLines, Conllu, Conll, Mail, Subtitles, Ris),
    *(Pdf, Word, Markdown, Csv, Tsv, BackslashCsv, Parquet, Tokens, Lines, Wrapped),
)
FORMATS = {format_.name: format_ for format_ in _ALL}
_BY_ENDING = {ending: format_ for format_ in _ALL for ending in format_.endings}

# What is not read: the endings of each kind, with what to tell the user.
_REFUSED = {
    "doc rtf odt ppt pptx odp epub msg": "is an office document. Save it as .docx or PDF",
    "7z rar": "is a 7z or RAR archive. Unpack it",
    "nbib bib enw ciw": "is a bibliography that is not RIS. Export it as RIS or CSV",
    "tex rst adoc ipynb": "is markup that is not read. Convert it, as Pandoc does",
    "yml yaml toml": "is a file of settings. To read it as it stands, pass --format text",
    "css js mht mhtml": "is part of a web page. Save the page as HTML",
    "xml svg": "is XML of an unknown kind. Extract its text, or name its --format",
    "json": 'is JSON with lists in place of objects. Write each text as a line {"text": ...}',
}
# Signatures of those kinds. Each group is named for an ending.
_REFUSED_START = re.compile(
    r"(?P<rtf>\{\\rtf)|(?P<rar>Rar!\x1a)|(?P<nbib>\s*PMID- )|(?P<tex>\s*\\documentclass)"
    r"|(?P<xml>\s*<(\?xml|!DOCTYPE|svg\s))"
)


def format_by_ending(file: Readable) -> type[Format] | None:
    return _BY_ENDING.get(ending_of(file.name))


def find_format(head: Head, options: CorpusOptions) -> type[Format] | None:
    """The format that is named, or else shown by the file's ending or signature. None for plain text."""
    found, named = _own_format(head, options), options.format
    if found and issubclass(found, Converted) and named in ("text", "lines", "wrapped"):
        return found  # The named format is that of the plain files beside it.
    if found and issubclass(found, TableFormat) and named in ("text", "tokens") and options.text_column:
        return found  # The named format is that of its cells.
    if named != AUTO:
        return FORMATS.get(named)
    if found:
        return found
    start = _REFUSED_START.match(head.text)
    ending = start.lastgroup if start else ending_of(head.file.name)
    for endings, reason in _REFUSED.items():
        if ending in endings.split():
            raise Unsuitable(reason)
    return None


def _own_format(head: Head, options: CorpusOptions) -> type[Format] | None:
    by_ending = format_by_ending(head.file)
    if by_ending not in (None, JsonLines, Conll):  # These two endings are used for other formats too.
        return by_ending
    found = next((format_ for format_ in _ALL if format_.recognises(head, options)), by_ending)
    return Csv if not found and options.text_column and Csv.has_named_column(head, options) else found
