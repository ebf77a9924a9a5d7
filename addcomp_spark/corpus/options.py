"""How a corpus is to be read."""

import codecs
import re
from dataclasses import dataclass

from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.storage.locate import PathLike

AUTO = "auto"
# The names of corpus.formats, repeated here so that options can be checked without importing any parser.
FORMAT_NAMES = (
    *(AUTO, "tokens", "text", "lines", "wrapped", "wikiextractor", "mediawiki"),
    *("jsonl", "csv", "csv-backslash", "tsv", "parquet", "conllu", "conll", "vertical", "bnc"),
    *("pdf", "docx", "html", "markdown", "tei", "mail", "subtitles", "ris"),
)


@dataclass(frozen=True)
class CorpusOptions:
    """The options of docs/corpora.md."""

    format: str = AUTO
    text_column: str | None = None
    id_column: str | None = None
    metadata: PathLike | None = None
    lemmas: bool = False
    lemmatize: str | None = None
    language: str = "en"
    keep_case: bool = False
    encoding: str | None = None
    sample: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("format", self.format, FORMAT_NAMES)
        require_at_least("--seed", self.seed, 0)
        if not 0 < self.sample <= 1:
            raise InputError(f"--sample is a fraction above 0 and at most 1, such as 0.1, not {self.sample}.")
        if not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", self.language):
            raise InputError(f"--language takes a code such as en or de, not {self.language!r}.")
        if self.lemmas and self.lemmatize:
            raise InputError("Choose --lemmas (the corpus's own) or --lemmatize (a dictionary's), not both.")
        if self.lemmatize is not None:
            from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

            require_choice("--lemmatize language", self.lemmatize, sorted(SUPPORTED_LANGUAGES))
        if self.text_column is not None:
            object.__setattr__(self, "text_column", str(self.text_column))
        if self.encoding is not None:
            # Two spellings of one encoding are the same setting.
            object.__setattr__(self, "encoding", _codec_name(self.encoding))


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {encoding!r}. Try latin-1, cp1252, cp1251 or utf-16.") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")
