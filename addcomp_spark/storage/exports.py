"""Files that a user asks for, outside a run's own tables."""

import bz2
import gzip
import lzma
import re
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pyzstd

from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.drafts import DraftFile, draft_prefix, exchange
from addcomp_spark.storage.faults import files_below
from addcomp_spark.storage.location import LocalLocation, Location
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


def check_destination(
    file: Location, store: RunStore | None, overwrite: bool, endings: Collection[str] = ()
) -> None:
    """Call it before the work, so that a mistake in the name costs nothing. By default any ending will do."""
    if endings and file.ending not in endings:
        raise InputError(f"The name {file} shows no format. End it in one of .{', .'.join(endings)}.")
    if file.name == "-":
        raise InputError("This cannot be written to standard output. Name a file.")
    if store and _is_own(file, store):
        raise InputError(f"{file} is among the run's own tables. Name a file elsewhere.")
    if (entry := file.stat()) and entry.is_folder:
        raise InputError(f"{file} is a folder. Name a file.")
    if entry and not overwrite:
        raise InputError(f"{file} exists. Name another file, or pass --overwrite.")
    _clear_drafts(file)


@contextmanager
def open_export(file: Location) -> Iterator[BinaryIO]:
    """A stream into the file, which is compressed if its name ends in .gz or the like."""
    file.parent.make_folder()
    with file.create() as raw, PACKERS.get(file.ending, nullcontext)(raw) as stream:
        yield stream


def replace_folder(folder: Location, files: Mapping[str, bytes]) -> None:
    """Write the files, by their paths within the folder, all or none. Any others that it holds stay."""
    _clear_drafts(folder)
    folder.parent.make_folder()
    draft = folder.draft()
    try:
        if isinstance(folder, LocalLocation):
            _fill_locally(folder.path, Path(str(draft)), files)
        else:
            _fill(folder, draft, files)
        if not folder.exists():
            draft.move_to(folder)
        elif not (isinstance(folder, LocalLocation) and exchange(folder.path, Path(str(draft)))):
            folder.move_to(old := folder.draft())
            draft.move_to(folder)
            old.delete()
    finally:
        draft.delete()


def _fill_locally(folder: Path, draft: Path, files: Mapping[str, bytes]) -> None:
    """The draft folder appears only once its files are written, which is the part that takes time."""
    with ExitStack() as stack:
        written = {name: stack.enter_context(DraftFile.beside(folder)) for name in files}
        for name, file in written.items():
            file.stream.write(files[name])
            file.sync()
        if folder.exists():
            shutil.copytree(folder, draft, symlinks=True, ignore=partial(_among, folder, files))
        for name, file in written.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            file.replace(draft / name)


def _among(folder: Path, files: Collection[str], parent: str, names: list[str]) -> list[str]:
    return [name for name in names if Path(parent, name).relative_to(folder).as_posix() in files]


def _fill(folder: Location, draft: Location, files: Mapping[str, bytes]) -> None:
    others = [path for path in files_below(folder) if path not in files]
    for name in [*files, *others]:
        (draft / name).parent.make_folder()
        (draft / name).write_bytes(files[name] if name in files else (folder / name).read_bytes())


def _clear_drafts(file: Location) -> None:
    """Those that a killed export to this name has left."""
    pattern = re.escape(draft_prefix(file.name)) + r"[0-9a-f]{32}\.tmp"
    parent = file.parent.stat()
    for entry in file.parent.children() if parent and parent.is_folder else []:
        if re.fullmatch(pattern, entry.location.name):
            entry.location.delete()


def _is_own(file: Location, store: RunStore) -> bool:
    own = {layout.MANIFEST, layout.MANIFEST_COPY, layout.LOCK, layout.WORK}
    own |= {stage.partition("/")[0] for stage in store.manifest.stages}
    return any(f"{file}/".startswith(f"{store.root / name}/") for name in own)
