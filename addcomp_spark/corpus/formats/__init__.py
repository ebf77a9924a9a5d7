"""The corpus formats. To add one, subclass ``Format``, and list it here and in ``options.FORMAT_NAMES``."""

from addcomp_spark.corpus.formats.base import Format
from addcomp_spark.corpus.formats.bnc import Bnc
from addcomp_spark.corpus.formats.conll import Conll
from addcomp_spark.corpus.formats.conllu import Conllu
from addcomp_spark.corpus.formats.delimited import Csv, Tsv
from addcomp_spark.corpus.formats.jsonl import JsonLines
from addcomp_spark.corpus.formats.mediawiki import MediaWiki
from addcomp_spark.corpus.formats.parquet import Parquet
from addcomp_spark.corpus.formats.plain import Lines, Tokens, Wrapped
from addcomp_spark.corpus.formats.vertical import Vertical
from addcomp_spark.corpus.formats.wikiextractor import WikiExtractor

# A file has the first format that recognises it. The last three have no marks to be recognised by.
_IN_ORDER = (
    Parquet,
    MediaWiki,
    Bnc,
    Vertical,
    WikiExtractor,
    JsonLines,
    Conllu,
    Tsv,
    Csv,
    Conll,
    Tokens,
    Lines,
    Wrapped,
)
FORMATS: dict[str, type[Format]] = {format_.name: format_ for format_ in _IN_ORDER}
