"""The corpus formats. To add one, subclass ``Format``, and list it here and in ``options.FORMAT_NAMES``."""

import re

from addcomp_spark.corpus.compression import Readable, ending_of
from addcomp_spark.corpus.formats.base import Format, Head, Unsuitable
from addcomp_spark.corpus.formats.bnc import Bnc
from addcomp_spark.corpus.formats.cells import Table
from addcomp_spark.corpus.formats.conll import Conll
from addcomp_spark.corpus.formats.conllu import Conllu
from addcomp_spark.corpus.formats.converted import Converted
from addcomp_spark.corpus.formats.delimited import BackslashCsv, Csv, Tsv
from addcomp_spark.corpus.formats.jsonl import JsonLines
from addcomp_spark.corpus.formats.marked_up import Html, Markdown, Tei
from addcomp_spark.corpus.formats.mediawiki import MediaWiki
from addcomp_spark.corpus.formats.messages import Mail, Subtitles
from addcomp_spark.corpus.formats.office import Word
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.formats.pdf import Pdf
from addcomp_spark.corpus.formats.plain import Lines, Tokens, Wrapped
from addcomp_spark.corpus.formats.vertical import Vertical
from addcomp_spark.corpus.formats.wikiextractor import WikiExtractor
from addcomp_spark.corpus.options import AUTO, CorpusOptions

_BY_ENDING: dict[type[Format], str] = {
    Pdf: "pdf",
    Word: "docx docm",
    Html: "html htm xhtml",
    Markdown: "md markdown mdown mdx qmd rmd",
    Tei: "tei",
    Mail: "eml mbox",
    Subtitles: "srt vtt ass ssa",
    Csv: "csv psv",
    Tsv: "tsv tab",
    JsonLines: "jsonl ndjson",
    Conllu: "conllu conllup",
    Conll: "conll conllx iob iob2 bio bioes",
    Vertical: "vert vrt",
}
_ENDINGS = {ending: format_ for format_, endings in _BY_ENDING.items() for ending in endings.split()}
# These say what they are, by a root element or by fixed syntax.
_BY_SIGNATURE = (
    MediaWiki,
    Bnc,
    Html,
    Vertical,
    Tei,
    WikiExtractor,
    JsonLines,
    Conllu,
    Conll,
    Mail,
    Subtitles,
)
_BY_OPTION = (Parquet, BackslashCsv, Tokens, Lines, Wrapped)
_ALL: tuple[type[Format], ...] = (*_BY_ENDING, *_BY_SIGNATURE, *_BY_OPTION)
FORMATS = {format_.name: format_ for format_ in _ALL}

# What is not read: its endings, its signature, and what to tell the user.
_REFUSED = (
    ("doc rtf odt ppt pptx odp epub msg", r"\{\\rtf", "is an office document. Save it as .docx or PDF"),
    ("7z rar", r"Rar!\x1a", "is a 7z or RAR archive. Unpack it"),
    (
        "ris nbib bib enw ciw",
        r"\s*(PMID-|TY  -) ",
        "is a bibliography. Export its titles and abstracts as CSV",
    ),
    (
        "tex rst adoc ipynb",
        r"\s*\\documentclass",
        "is markup that is not read. Convert it, as Pandoc does",
    ),
    ("css js mht mhtml", "(?!)", "is part of a web page. Save the page as HTML"),
    (
        "xml svg",
        r"\s*<(\?xml|!DOCTYPE|svg\s)",
        "is XML of an unknown kind. Extract its text, or name its --format",
    ),
    ("json", "(?!)", 'is JSON with lists in place of objects. Write each text as a line {"text": ...}'),
)


def format_by_ending(file: Readable) -> type[Format] | None:
    return _ENDINGS.get(ending_of(file.name))


def find_format(head: Head, options: CorpusOptions) -> type[Format] | None:
    """The format that is named, or else shown by the file's ending or signature. None for plain text."""
    found, named = _own_format(head, options), options.format
    if found and issubclass(found, Converted) and named in ("text", "lines", "wrapped"):
        return found  # The named format is that of the plain files beside it.
    if found and issubclass(found, Table) and named in ("text", "tokens") and options.text_column:
        return found  # The named format is that of its cells.
    if named != AUTO:
        return FORMATS.get(named)
    if found:
        return found
    ending = ending_of(head.file.name)
    for endings, signature, reason in _REFUSED:
        if ending in endings.split() or re.match(signature, head.text):
            raise Unsuitable(reason)
    return None


def _own_format(head: Head, options: CorpusOptions) -> type[Format] | None:
    by_ending = format_by_ending(head.file)
    if by_ending not in (None, JsonLines, Conll):  # These two endings are used for other formats too.
        return by_ending
    found = next((format_ for format_ in _BY_SIGNATURE if format_.recognises(head, options)), by_ending)
    return Csv if not found and options.text_column and Csv.recognises(head, options) else found
