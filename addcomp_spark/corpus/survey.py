"""What a corpus holds: every file examined, the choices that hold for all of them, and what to warn of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from addcomp_spark.corpus import spacing
from addcomp_spark.corpus.formats.columns import Table
from addcomp_spark.corpus.formats.plain import Punctuation, Tokens
from addcomp_spark.corpus.listing import InputFile, Listing
from addcomp_spark.corpus.normalize import Tokenization
from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.sources import Source, examine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError
from addcomp_spark.progress import log

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# Up to this many files are examined on the driver, which finds faults before Spark has started.
_FILES_ON_DRIVER = 200
_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Survey:
    sources: list[Source]
    skipped: dict[str, str]

    @property
    def formats(self) -> dict[str, int]:
        """Files by format. The two layouts of raw text count as `text`."""
        names = (source.format.name for source in self.sources)
        return dict(Counter("text" if name in ("lines", "wrapped") else name for name in names))

    @property
    def tokenization(self) -> Tokenization:
        """That of most of the text."""
        sizes: Counter[Tokenization] = Counter()
        for source in self.sources:
            sizes[source.format.tokenization] += source.text_bytes
        return sizes.most_common(1)[0][0]


def survey_files(listing: Listing, options: CorpusOptions, spark: SparkSession | None = None) -> Survey:
    files = listing.files
    found = list(zip(files, _examine_all(files, options, spark), strict=True))
    skipped = listing.skipped | {str(file.location): why for file, why in found if isinstance(why, str)}
    sources = [source for _, source in found if isinstance(source, Source)]
    if not sources:
        raise InputError(_nothing_to_read(skipped, files))
    causes = {path: why.partition(". ")[0].removeprefix("is ") for path, why in sorted(skipped.items())}
    survey = Survey(_settle_plain(sources, options), causes)
    _check_spacing(survey.sources, options)
    _announce(survey)
    if options.text_column and not any(isinstance(source.format, Table) for source in sources):
        log.warning("--text-column has no effect: no file was read as JSON Lines, CSV, TSV or Parquet")
    return survey


def some_of(names: Sequence[object]) -> str:
    hidden = len(names) - _NAMES_SHOWN
    return ", ".join(map(str, names[:_NAMES_SHOWN])) + (f" and {hidden:,} more" if hidden > 0 else "")


def _examine_all(
    files: Sequence[InputFile], options: CorpusOptions, spark: SparkSession | None
) -> list[Source | str]:
    def examine_group(group: Sequence[InputFile]) -> list[Source | str]:
        return [examine(file, options) for file in group]

    if len(files) <= _FILES_ON_DRIVER:
        return examine_group(files)
    engine = SparkEngine(spark)
    size = -(-len(files) // engine.cores)
    groups = [files[start : start + size] for start in range(0, len(files), size)]
    return [found for group in engine.map(groups, examine_group) for found in group]


def _nothing_to_read(skipped: dict[str, str], files: Sequence[InputFile]) -> str:
    for file in files:
        if ". " in (why := skipped[str(file.location)]):
            return f"The corpus has no file that can be read: {file.location} {why}."
    listed = some_of([f"{path} ({why.removeprefix('is ')})" for path, why in skipped.items()])
    return f"The corpus is empty: it has {f'only {listed}' if listed else 'no files'}. Name files with text."


def _settle_plain(sources: list[Source], options: CorpusOptions) -> list[Source]:
    """Raw text or tokens: one answer for all files without markup, so that a word has one spelling."""
    evidence = [source.punctuation for source in sources if source.punctuation]
    if not evidence:
        return sources
    if sum(evidence, Punctuation()).is_raw:
        log.info("Punctuation touches the words, so this is raw text (--format tokens takes it as written)")
        return sources
    log.info("Punctuation is absent or set apart, so these are tokens (--format text normalises them)")
    if raw := [source.file for source in sources if source.punctuation and source.punctuation.is_raw]:
        log.warning("These look like raw text, but are taken as written, like the rest: %s", some_of(raw))
    return [replace(source, format=Tokens(options)) if source.punctuation else source for source in sources]


def _check_spacing(sources: Sequence[Source], options: CorpusOptions) -> None:
    unspaced = [source for source in sources if source.is_unspaced]
    if not unspaced:
        return
    message = f"{some_of([source.file for source in unspaced])}: {spacing.ADVICE}."
    if options.format == AUTO and len(unspaced) == len(sources):
        raise InputError(message)
    log.warning("%s", message)


def _announce(survey: Survey) -> None:
    kinds = (f"{name} ({count:,} file{'s' * (count != 1)})" for name, count in survey.formats.items())
    log.info("Format: %s", ", ".join(kinds))
    if survey.skipped:
        log.warning("Skipped %s", some_of([f"{path} ({why})" for path, why in survey.skipped.items()]))
