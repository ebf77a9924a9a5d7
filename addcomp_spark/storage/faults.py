"""Finding the files of a run that are missing or damaged, ahead of reading them."""

from collections.abc import Mapping
from enum import Enum, auto

import pyarrow as pa

from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.checksums import checksums, is_quick_to_hash
from addcomp_spark.storage.files import decoding, open_stored, read_arrays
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


def faults_of(files: Stored, effort: Effort, engine: SparkEngine) -> dict[str, str]:
    """For a few of a run's files, so only their folders are listed."""
    listed: dict[str, Entry] = {}
    for folder in {path.rpartition("/")[0] for path in files.checksums}:
        listed |= files_below(files.root, folder)
    return find_faults(files, listed, effort, engine)


def find_faults(
    run: Stored, listed: Mapping[str, Entry], effort: Effort, engine: SparkEngine
) -> dict[str, str]:
    """``MISSING`` or ``DAMAGED`` for each file of ``run`` that is. ``listed`` has the files that exist."""
    paths = list(run.checksums)
    faults = {path: MISSING for path in paths if path not in listed}
    present = [path for path in paths if path in listed]
    for path in present:
        if (known := run.checksums[path]) and known.size != listed[path].size:
            faults[path] = DAMAGED
    is_quick = is_quick_to_hash([listed[path] for path in present])
    if effort is Effort.FULL or (effort is Effort.QUICK and is_quick):
        checked = [path for path in present if run.checksums[path]]
        found = checksums([listed[path] for path in checked], engine)
        faults |= {p: DAMAGED for p, now in zip(checked, found, strict=True) if now != run.checksums[p]}
        unchecked = [path for path in present if not run.checksums[path]]
        faults |= {path: DAMAGED for path in unchecked if not _decodes(run / path, effort is Effort.FULL)}
    return faults


def manifest_faults(root: Location, manifest: Manifest) -> dict[str, str]:
    names = [layout.MANIFEST] if manifest.format_version == 1 else [layout.MANIFEST, layout.MANIFEST_COPY]
    unread = [name for name in names if read_manifest(root / name) is None]
    return {name: DAMAGED if (root / name).exists() else MISSING for name in unread}


def _decodes(file: Stored, whole: bool) -> bool:
    """All that can be asked of a file without a checksum. Unless ``whole``, only its footer is tried."""
    try:
        if file.path.endswith(".npz"):
            read_arrays(file)
        elif file.path.endswith(".parquet"):
            with open_stored(file) as parquet:
                for group in range(parquet.num_row_groups if whole else 0):
                    parquet.read_row_group(group).validate(full=True)
        else:
            with file.open() as stream, decoding(file):
                arrow = pa.ipc.open_file(stream)
                if whole:
                    arrow.read_all().validate(full=True)
    except InputError:
        return False
    return True
