"""What a corpus holds: every file examined, inside archives too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

from addcomp_spark.corpus import archives, choices, copies
from addcomp_spark.corpus.archives import Member
from addcomp_spark.corpus.compression import ending_of
from addcomp_spark.corpus.formats.office import WORKBOOK_ENDINGS
from addcomp_spark.corpus.formats.plain import Lines, Tokens, Wrapped
from addcomp_spark.corpus.listing import (
    BOOKKEEPING,
    FileListing,
    InputFile,
    parts_of_pages,
    reason_to_skip_member,
)
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.sources import Archive, Source, examine, or_reason, readable
from addcomp_spark.engine.base import Engine, Item, Result
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.progress import log
from addcomp_spark.storage.location import LocalLocation, Location
from addcomp_spark.text.rules import Tokenization

# The driver examines this many local files in less time than Spark takes to start.
_FILES_ON_DRIVER = 60_000
# A remote file, a document or an archive takes as long as this many of those.
_SLOW_FILE = 300
_MAX_NESTING = 3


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
    listing: FileListing,
    options: CorpusOptions,
    engine: Engine,
    scratch: Location,
    plain_is_tokens: bool = False,
) -> Survey:
    """Archives are unpacked into the folder ``scratch``, which must last until the sources are read."""
    findings = listing.skipped | _examine_all(listing.files, options, engine, scratch)
    sources = [found for _, found in sorted(findings.items()) if isinstance(found, Source)]
    groups = copies.possible_copies(sources)
    sizes = (source.size for group in groups for source in group)
    for found in _map(copies.copies_among, groups, engine, cost=sum(sizes) >> 14):
        findings |= {copy: f"is a copy of {original}" for copy, original in found.items()}
    sources = [source for source in sources if isinstance(findings[str(source.file)], Source)]
    skipped = {path: why for path, why in sorted(findings.items()) if isinstance(why, str)}
    if not sources:
        raise InputError(_nothing_to_read(skipped))
    causes = {path: why.partition(". ")[0].removeprefix("is ") for path, why in skipped.items()}
    if plain_is_tokens:
        tokens = Tokens(options)
        sources = [replace(s, format=tokens) if isinstance(s.format, Lines | Wrapped) else s for s in sources]
    choices.announce(sources, options)
    if told := [f"{path} ({why})" for path, why in causes.items() if why != BOOKKEEPING]:
        log.warning("Skipped %s", some_of(told))
    return Survey(sources, causes)


def _examine_all(
    files: Sequence[InputFile | Member],
    options: CorpusOptions,
    engine: Engine,
    scratch: Location,
    depth: int = 0,
) -> dict[str, Source | str]:
    """What is found of each file, by its path. An archive gives way to its members."""

    def examine_or_unpack(file: InputFile | Member) -> Source | str | list[Member]:
        if type(file) is Member and (reason := reason_to_skip_member(str(file.archive), file.path)):
            return reason
        found = examine(file, options)
        if not isinstance(found, Archive):
            return found
        if depth == _MAX_NESTING:
            return f"is inside {_MAX_NESTING} archives. Unpack it"
        scratch.make_folder()
        return or_reason(file, lambda: archives.unpack(found.file, scratch / uuid4().hex, options.encoding))

    parts = parts_of_pages([str(readable(file)) for file in files if not file.named])
    findings: dict[str, Source | str] = dict.fromkeys(parts, "is part of a web page")
    files = [file for file in files if str(readable(file)) not in parts]
    results = _map(examine_or_unpack, files, engine, sum(map(_cost, files)))
    members = []
    for file, found in zip(files, results, strict=True):
        if isinstance(found, list):
            members += found
        else:
            findings[str(readable(file))] = found
    return findings | (_examine_all(members, options, engine, scratch, depth + 1) if members else {})


def _cost(file: InputFile | Member) -> int:
    is_local = isinstance(file.holder if isinstance(file, Member) else file.location, LocalLocation)
    is_whole = ending_of(readable(file).name) in ("pdf", "docx", "zip", "tar", "tgz", *WORKBOOK_ENDINGS)
    return 1 if is_local and not is_whole else _SLOW_FILE


def _map(work: Callable[[Item], Result], items: Sequence[Item], engine: Engine, cost: int) -> list[Result]:
    """On the driver if that is quick, which also finds faults before Spark has started."""
    if cost <= _FILES_ON_DRIVER:
        return [work(item) for item in items]
    size = -(-len(items) // engine.cores)
    groups = [items[start : start + size] for start in range(0, len(items), size)]
    return [
        result for done in engine.map(groups, lambda group: [work(item) for item in group]) for result in done
    ]


def _nothing_to_read(skipped: dict[str, str]) -> str:
    for path, why in skipped.items():
        if ". " in why:
            return f"The corpus has no file that can be read: {path} {why}."
    listed = some_of([f"{path} ({why.removeprefix('is ')})" for path, why in skipped.items()])
    return f"The corpus is empty: it has {f'only {listed}' if listed else 'no files'}. Name files with text."
