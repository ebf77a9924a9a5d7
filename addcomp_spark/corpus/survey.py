"""What a corpus holds: every file examined, and the choices that hold for all of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from addcomp_spark.corpus import archives, spacing
from addcomp_spark.corpus.archives import Member
from addcomp_spark.corpus.formats.plain import Punctuation, Tokens
from addcomp_spark.corpus.listing import InputFile, Listing, reason_to_skip_member
from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.rules import Tokenization, language_code
from addcomp_spark.corpus.sources import Archive, Source, blaming, examine
from addcomp_spark.engine.base import Engine
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.progress import log
from addcomp_spark.storage.location import Location

# Up to this many files are examined on the driver, which finds faults before Spark has started.
_FILES_ON_DRIVER = 200

Finding = Source | Archive | str


@dataclass(frozen=True)
class Survey:
    sources: list[Source]
    # The cause for each file that is skipped, inside an archive too.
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


def survey_corpus(listing: Listing, options: CorpusOptions, engine: Engine, scratch: Location) -> Survey:
    """Archives are unpacked into the folder ``scratch``, which must last until the sources are read."""
    findings: dict[str, Finding] = dict(listing.skipped)
    files = listing.files
    for number, (file, found) in enumerate(zip(files, _examine_all(files, options, engine), strict=True)):
        if isinstance(found, Archive):
            scratch.make_folder()
            findings |= _examine_archive(found, options, engine, scratch / str(number))
        else:
            findings[str(file.location)] = found
    sources = [found for found in findings.values() if isinstance(found, Source)]
    skipped = {path: why for path, why in sorted(findings.items()) if isinstance(why, str)}
    if not sources:
        raise InputError(_nothing_to_read(skipped))
    causes = {path: why.partition(". ")[0].removeprefix("is ") for path, why in skipped.items()}
    survey = Survey(_settle_plain(sources, options), causes)
    _check_spacing(survey.sources, options)
    _announce(survey, options)
    _warn_of_copies(survey.sources)
    return survey


def _examine_all(
    files: Sequence[InputFile | Member], options: CorpusOptions, engine: Engine
) -> list[Finding]:
    def examine_group(group: Sequence[InputFile | Member]) -> list[Finding]:
        return [examine(file, options) for file in group]

    if len(files) <= _FILES_ON_DRIVER:
        return examine_group(files)
    size = -(-len(files) // engine.cores)
    groups = [files[start : start + size] for start in range(0, len(files), size)]
    return [found for group in engine.map(groups, examine_group) for found in group]


def _examine_archive(
    archive: Archive, options: CorpusOptions, engine: Engine, scratch: Location
) -> dict[str, Finding]:
    with blaming(archive.file):
        members = archives.unpack(archive.file, scratch)
    reasons = {str(member): reason_to_skip_member(str(archive.file), member.path) for member in members}
    kept = [member for member in members if not reasons[str(member)]]
    found = dict(zip(map(str, kept), _examine_all(kept, options, engine), strict=True))
    return {path: reason or found[path] for path, reason in reasons.items()}


def _nothing_to_read(skipped: dict[str, str]) -> str:
    for path, why in skipped.items():
        if ". " in why:
            return f"The corpus has no file that can be read: {path} {why}."
    listed = some_of([f"{path} ({why.removeprefix('is ')})" for path, why in skipped.items()])
    return f"The corpus is empty: it has {f'only {listed}' if listed else 'no files'}. Name files with text."


def _settle_plain(sources: list[Source], options: CorpusOptions) -> list[Source]:
    """Raw text or tokens: one answer for all files without markup, so that a word has one spelling."""
    evidence = [source.punctuation for source in sources if source.punctuation]
    if not evidence:
        return sources
    if _has_segmenter(options) and any(source.is_unspaced for source in sources if source.punctuation):
        log.info("The words are not set apart, so this is raw text (--format tokens takes it as written)")
        return sources
    if sum(evidence, Punctuation()).is_raw:
        log.info("Punctuation touches the words, so this is raw text (--format tokens takes it as written)")
        return sources
    log.info("Punctuation is absent or set apart, so these are tokens (--format text normalises them)")
    if raw := [source.file for source in sources if source.punctuation and source.punctuation.is_raw]:
        log.warning("These look like raw text, but are taken as written, like the rest: %s", some_of(raw))
    return [replace(source, format=Tokens(options)) if source.punctuation else source for source in sources]


def _has_segmenter(options: CorpusOptions) -> bool:
    return language_code(options.language) in spacing.LANGUAGES


def _check_spacing(sources: Sequence[Source], options: CorpusOptions) -> None:
    raw = [source for source in sources if source.format.tokenization is Tokenization.RAW]
    if raw and _has_segmenter(options):
        spacing.word_breaker()  # Its absence is reported before any work starts.
        log.info("ICU finds the words of this language (--format tokens takes text that is pre-segmented)")
        sources = [source for source in sources if source.format.tokenization is not Tokenization.RAW]
    unspaced = [source for source in sources if source.is_unspaced]
    if not unspaced:
        return
    message = f"{some_of([source.file for source in unspaced])}: {spacing.ADVICE}."
    if options.format == AUTO and len(unspaced) == len(sources):
        raise InputError(message)
    log.warning("%s", message)


def _announce(survey: Survey, options: CorpusOptions) -> None:
    formats = ", ".join(f"{name} ({_files(count)})" for name, count in survey.formats.items())
    log.info("Format: %s%s", formats, "; --format names another" if options.format == AUTO else "")
    choices = Counter(source.format.choice for source in survey.sources if source.format.choice)
    for choice, count in choices.items():
        is_for_all = count == len(survey.sources)
        log.info("%s", choice if is_for_all else f"In {_files(count)}, {choice[0].lower()}{choice[1:]}")
    if survey.skipped:
        log.warning("Skipped %s", some_of([f"{path} ({why})" for path, why in survey.skipped.items()]))
    if options.text_column and not any(source.format.has_columns for source in survey.sources):
        log.warning("--text-column has no effect: no file was read as a table")


def _warn_of_copies(sources: Sequence[Source]) -> None:
    """People unpack an archive beside itself."""
    outside = {(source.file.name, source.size) for source in sources if not isinstance(source.file, Member)}
    members = [source.file for source in sources if isinstance(source.file, Member)]
    if copies := [member for member in members if (member.name, member.size) in outside]:
        log.warning("These seem to be unpacked beside their archive, and so count twice: %s", some_of(copies))


def _files(count: int) -> str:
    return "1 file" if count == 1 else f"{count:,} files"
