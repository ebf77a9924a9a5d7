"""What a corpus holds: every file examined, inside archives too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from addcomp_spark.corpus import archives, choices
from addcomp_spark.corpus.archives import Member
from addcomp_spark.corpus.formats.plain import Lines, Tokens, Wrapped
from addcomp_spark.corpus.listing import InputFile, Listing, reason_to_skip_member
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.sources import Archive, Source, blaming, examine
from addcomp_spark.engine.base import Engine
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.progress import log
from addcomp_spark.storage.location import Location
from addcomp_spark.text.rules import Tokenization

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
        return choices.count_formats(self.sources)

    @property
    def tokenization(self) -> Tokenization:
        """That of most of the text."""
        sizes: Counter[Tokenization] = Counter()
        for source in self.sources:
            sizes[source.format.tokenization] += source.text_bytes
        return sizes.most_common(1)[0][0]


def survey_corpus(
    listing: Listing, options: CorpusOptions, engine: Engine, scratch: Location, plain_is_tokens: bool = False
) -> Survey:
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
    if plain_is_tokens:
        tokens = Tokens(options)
        sources = [replace(s, format=tokens) if isinstance(s.format, Lines | Wrapped) else s for s in sources]
    choices.check_spacing(sources, options)
    choices.announce(sources, options)
    choices.warn_of_copies(sources)
    if causes:
        log.warning("Skipped %s", some_of([f"{path} ({why})" for path, why in causes.items()]))
    return Survey(sources, causes)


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
