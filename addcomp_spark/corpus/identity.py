"""Whether some files are the corpus that a run holds. Their contents decide, not their names or dates.

A file's *stamp* is its size and its date. In a large corpus, a file whose name and stamp are known is taken
to be unchanged, so that repeating a command or moving the corpus reads nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import PureWindowsPath

import xxhash

from addcomp_spark.corpus.listing import InputFile
from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.sources import examine
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.storage import layout
from addcomp_spark.storage.checksums import checksums, is_quick_to_hash
from addcomp_spark.storage.location import Entry
from addcomp_spark.storage.stage import Record, Stats
from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class FileContent:
    """Of one file that gave text."""

    stamp: str
    size: int
    checksum: str


def hash_contents(files: Sequence[InputFile], engine: SparkEngine) -> dict[str, FileContent]:
    contents = {}
    for file, pieces in zip(files, checksums(_entries(files), engine), strict=True):
        checksum = xxhash.xxh3_64_hexdigest(pieces.xxh3.encode())
        contents[str(file.location)] = FileContent(file.fingerprint, file.size, checksum)
    return contents


def as_stats(contents: dict[str, FileContent]) -> Stats:
    return {"contents": {path: asdict(content) for path, content in contents.items()}}


def keep_format(store: RunStore, options: CorpusOptions, overwrite: bool) -> CorpusOptions:
    """A run keeps the format that it recorded, so that none need be named again."""
    if not store.has(layout.TOKENS):
        return options
    record = store.record(layout.TOKENS)
    is_open = options.format == AUTO and not overwrite
    is_same = list(record.stats["formats"]) == [options.format] and record.settings["format"] == AUTO
    return replace(options, format=record.settings["format"]) if is_open or is_same else options


def has_unnamed_tokens(store: RunStore, options: CorpusOptions) -> bool:
    """Whether the run read its plain files as tokens although no format was named."""
    if options.format != AUTO or not store.has(layout.TOKENS):
        return False
    record = store.record(layout.TOKENS)
    return record.settings["format"] == AUTO and "tokens" in record.stats["formats"]


def describe_input(store: RunStore, files: Sequence[InputFile], options: CorpusOptions) -> dict[str, str]:
    """The setting ``input``: as it is recorded if these files are the run's corpus, and else their stamps."""
    stamps = {str(file.location): file.fingerprint for file in files}
    if not store.has(layout.TOKENS):
        return stamps
    record = store.record(layout.TOKENS)
    has_checksums = all(content["checksum"] for content in record.stats.get("contents", {}).values())
    if (
        _has_same_contents(store, files, options)
        if has_checksums
        else _has_same_stamps(record, files, options)
    ):
        return record.settings["input"]
    if stamps == record.settings["input"]:  # A file has changed, and has kept its stamp.
        for path, content in hash_contents(files, store.engine).items():
            if path in record.stats["contents"] and asdict(content) != record.stats["contents"][path]:
                stamps[path] += f" with other contents ({content.checksum})"
    return stamps


def find_unchanged(store: RunStore, files: Sequence[InputFile]) -> dict[str, tuple[str, FileContent]]:
    """For each file that the run has read, by its path now: the path that it had then, and its content."""
    stats = store.stats(layout.TOKENS)
    recorded, restamped = (
        {path: FileContent(**content) for path, content in stats.get(key, {}).items()}
        for key in ("contents", "restamped")
    )
    sizes = {content.size for content in recorded.values()}
    candidates = [file for file in files if file.size in sizes]
    is_large = not is_quick_to_hash(_entries(candidates))
    found = _by_stamp(restamped or recorded, candidates) if is_large else {}
    unknown = [file for file in candidates if str(file.location) not in found]
    found |= hash_contents(unknown, store.engine)

    # Equal files are paired by their paths if they can be, then by their names, and then in any way.
    unchanged: dict[str, tuple[str, FileContent]] = {}
    for key in (str, _name, lambda _: ""):
        free = defaultdict(list)
        for path in recorded.keys() - {old for old, _ in unchanged.values()}:
            free[recorded[path].checksum, key(path)].append(path)
        for path, content in found.items():
            if path not in unchanged and (olds := free[content.checksum, key(path)]):
                unchanged[path] = olds.pop(), content
    if is_large and len(unchanged) == len(recorded) and any(str(f.location) in unchanged for f in unknown):
        stamps = {path: asdict(content) for path, (_, content) in unchanged.items()}
        store.amend(layout.TOKENS, {"restamped": stamps})  # The next command need not read them again.
    return unchanged


def shares_a_name(store: RunStore, files: Sequence[InputFile]) -> bool:
    recorded = {_name(path) for path in store.stats(layout.TOKENS).get("contents", {})}
    return any(file.location.name in recorded for file in files)


def _has_same_contents(store: RunStore, files: Sequence[InputFile], options: CorpusOptions) -> bool:
    record, unchanged = store.record(layout.TOKENS), find_unchanged(store, files)
    others = [file for file in files if str(file.location) not in unchanged]
    return len(unchanged) == len(record.stats.get("contents", {})) and _give_no_text(record, others, options)


def _by_stamp(recorded: dict[str, FileContent], files: Sequence[InputFile]) -> dict[str, FileContent]:
    """The contents of those files that have the name and the stamp of one recorded file."""
    by_name: dict[tuple[str, str], list[FileContent]] = {}
    for path, content in recorded.items():
        by_name.setdefault((_name(path), content.stamp), []).append(content)
    found = {}
    for file in files:
        path, stamp = str(file.location), file.fingerprint
        if path in recorded and recorded[path].stamp == stamp:
            found[path] = recorded[path]
        elif len(namesakes := by_name.get((_name(path), stamp), [])) == 1:
            found[path] = namesakes[0]
    return found


def _has_same_stamps(record: Record, files: Sequence[InputFile], options: CorpusOptions) -> bool:
    """Without checksums, names and stamps have to do. They survive a move, but not every copy."""
    read = (item for item in record.settings["input"].items() if item[0] not in record.stats["skipped"])
    wanted = Counter((_name(path), stamp) for path, stamp in read)
    keys = [(file.location.name, file.fingerprint) for file in files]
    others = [file for file, key in zip(files, keys, strict=True) if key not in wanted]
    return Counter(key for key in keys if key in wanted) == wanted and _give_no_text(record, others, options)


def _give_no_text(record: Record, files: Sequence[InputFile], options: CorpusOptions) -> bool:
    """A file that the run skipped stays out of it, also if it has a new date, or could be read today."""
    stamps, sizes = set(), set()
    for path, cause in record.stats["skipped"].items():
        stamp = record.settings["input"].get(path, "")
        stamps.add((_name(path), stamp))
        if "column" not in cause:  # A header can be mended without a change of size.
            sizes.add((_name(path), stamp.partition(" ")[0]))
    return all(
        (file.location.name, file.fingerprint) in stamps
        or (file.location.name, f"{file.size:,}") in sizes
        or isinstance(examine(file, options), str)
        for file in files
    )


def _name(path: str) -> str:
    return PureWindowsPath(path).name  # It takes either slash for a separator.


def _entries(files: Sequence[InputFile]) -> list[Entry]:
    return [Entry(file.location, False, file.size, file.modified_ms) for file in files]
