"""Finding the files of a run that are missing or damaged, ahead of reading them."""

from collections.abc import Mapping
from enum import Enum, auto

from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.checksums import PIECE_BYTES, Checksum, checksums, is_quick_to_hash
from addcomp_spark.storage.location import Entry, Location
from addcomp_spark.storage.manifest import Manifest, read_manifest

MISSING, DAMAGED = "missing", "damaged"


class Effort(Enum):
    SIZES = auto()  # Only list the files.
    QUICK = auto()  # Read them too, if that takes about a second at most.
    FULL = auto()


def files_below(root: Location, folder: str = "") -> dict[str, Entry]:
    """By their paths from ``root``, in order."""
    try:
        entries = list((root / folder if folder else root).files())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    return dict(sorted((entry.location.relative_to(root), entry) for entry in entries))


def entries_of(files: Stored) -> dict[str, Entry]:
    """Those of the files that exist, from a listing of their folders."""
    root = files.root
    copies = {path: [at.relative_to(root) for at in (files / path).locations()] for path in files.checksums}
    listed: dict[str, Entry] = {}
    for folder in {copy.rpartition("/")[0] for own in copies.values() for copy in own}:
        listed |= files_below(root, folder)
    return {path: listed[copy] for path, own in copies.items() for copy in reversed(own) if copy in listed}


def find_faults(
    files: Stored, effort: Effort, engine: SparkEngine, entries: Mapping[str, Entry] | None = None
) -> dict[str, str]:
    """``MISSING`` or ``DAMAGED`` for each of the files that is."""
    entries = entries_of(files) if entries is None else entries
    faults = {path: MISSING for path in files.checksums if path not in entries}
    expected = {path: known for path in entries if isinstance(known := files.checksums[path], Checksum)}
    faults |= {path: DAMAGED for path, known in expected.items() if known.size != entries[path].size}
    if effort is Effort.FULL or (effort is Effort.QUICK and is_quick_to_hash(list(entries.values()))):
        found = checksums([entries[path] for path in expected], engine)
        faults |= {path: DAMAGED for path, now in zip(expected, found, strict=True) if now != expected[path]}
        for path in entries.keys() - expected.keys():
            is_affordable = effort is Effort.FULL or entries[path].size <= PIECE_BYTES
            if is_affordable and not _opens(files / path):
                faults[path] = DAMAGED
    return faults


def manifest_faults(root: Location, manifest: Manifest) -> dict[str, str]:
    names = [layout.MANIFEST] if manifest.format_version == 1 else [layout.MANIFEST, layout.MANIFEST_COPY]
    unread = [name for name in names if read_manifest(root / name) is None]
    return {name: DAMAGED if (root / name).exists() else MISSING for name in unread}


def _opens(file: Stored) -> bool:
    """All that can be asked of a file without a checksum."""
    try:
        file.open().close()
    except InputError:
        return False
    return True
