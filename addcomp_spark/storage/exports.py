"""Files that a user asks for, outside a run's own tables."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from typing import Any

import pyzstd

from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore

# By a name's last extension: from a binary stream to one that compresses into it.
PACKERS: dict[str, Callable[[Any], Any]] = {
    "gz": lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    "bz2": lambda stream: bz2.open(stream, "wb"),  # noqa: SIM115
    "xz": lambda stream: lzma.open(stream, "wb"),  # noqa: SIM115
    "zst": lambda stream: pyzstd.open(stream, "wb", level_or_option={pyzstd.CParameter.checksumFlag: 1}),
}
# Spreadsheets run a CSV cell that starts like this, even in quotes. An apostrophe before it marks it as text.
FORMULA = r"^('*[=+\-@])"


def require_free(file: Location, store: RunStore | None, overwrite: bool) -> None:
    if file.name == "-":
        raise InputError("This cannot be written to standard output. Name a file.")
    if store and _is_own(file, store):
        raise InputError(f"{file} is among the run's own tables. Name a file elsewhere.")
    if (entry := file.stat()) and entry.is_folder:
        raise InputError(f"{file} is a folder. Name a file.")
    if entry and not overwrite:
        raise InputError(f"{file} exists. Name another file, or pass --overwrite.")


def _is_own(file: Location, store: RunStore) -> bool:
    own = {layout.MANIFEST, layout.MANIFEST_COPY, layout.LOCK, layout.WORK}
    own |= {stage.partition("/")[0] for stage in store.manifest.stages}
    return any(f"{file}/".startswith(f"{store.root / name}/") for name in own)
