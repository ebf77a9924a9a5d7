"""``manifest.json``: which stages are complete, and from what. Recording a stage there is its commit."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import xxhash

from addcomp_spark import __version__
from addcomp_spark.errors import InputError
from addcomp_spark.progress import log
from addcomp_spark.storage import layout
from addcomp_spark.storage.checksums import Checksum
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.stage import Record

_TOOL = "addcomp-spark"


@dataclass
class Manifest:
    stages: dict[str, Record] = field(default_factory=dict)
    # Paths whose contents belong to no stage, and are to be deleted.
    unsettled: list[str] = field(default_factory=list)
    # For each committed path that is still to be moved into place: where in the work folder it lies.
    staged: dict[str, str] = field(default_factory=dict)
    # The stage under way, or the one that was when its command ended.
    started: str | None = None
    # As it was read. Reading changes nothing, and the first write makes a run one of today's format.
    format_version: int = layout.FORMAT_VERSION

    @staticmethod
    def find(root: Location) -> Manifest | None:
        """The run's manifest, from a copy if need be. None if the folder has none."""
        if manifest := read_manifest(root / layout.MANIFEST):
            return manifest
        candidates = list(_candidate_files(root))
        for file in candidates:
            if manifest := read_manifest(file):
                _warn_of_recovery(str(root / layout.MANIFEST), file.name)
                return manifest
        if any(not _is_draft(file.name) for file in candidates):
            raise InputError(
                f"{root} is not a run: {layout.MANIFEST} is damaged or from another tool, and has no valid "
                "copy. Restore it from a backup, or count into a new folder."
            )
        return None

    def write(self, root: Location, *, with_copy: bool = True) -> None:
        self.format_version = layout.FORMAT_VERSION
        settings = layout.run_settings({name: record.settings for name, record in self.stages.items()})
        head = {"format_version": self.format_version, "tool": _TOOL, "written_by": __version__}
        stored = {**head, "settings": settings, **vars(self)}
        text = json.dumps({**stored, "checksum": _checksum(stored)}, default=vars).encode()
        if with_copy:
            (root / layout.MANIFEST_COPY).write_bytes(text)
        (root / layout.MANIFEST).write_bytes(text)

    def checksums(self) -> dict[str, Checksum | None]:
        return {path: known for record in self.stages.values() for path, known in record.files.items()}

    def with_dependents(self, name: str) -> list[str]:
        """The stage, if it is recorded, and all that depends on it."""
        found = [name] if name in self.stages else []
        for known in found:
            found += [n for n, record in self.stages.items() if known in record.needs and n not in found]
        return found


def read_manifest(file: Location) -> Manifest | None:
    """None if it is missing, damaged or another tool's."""
    try:
        stored = json.loads(file.read_bytes())
        version = int(stored["format_version"])
        manifest = None if version > layout.FORMAT_VERSION else _parse(stored)
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError, AttributeError):
        return None
    if manifest is None:
        raise InputError(
            f"{file.parent} has format_version {version}, and addcomp-spark {__version__} reads up to "
            f"{layout.FORMAT_VERSION}. Upgrade addcomp-spark to open it."
        )
    owned = (path for record in manifest.stages.values() for path in (*record.paths, *record.files))
    for path in (*manifest.unsettled, *manifest.staged, *manifest.staged.values(), *owned):
        if {"", ".", ".."} & set(path.split("/")):
            raise InputError(f"{file} is damaged: {path!r} is not a path inside the run.")
    return manifest


def is_manifest_file(name: str) -> bool:
    return name in (layout.MANIFEST, layout.MANIFEST_COPY) or _is_draft(name)


def _parse(stored: dict[str, Any]) -> Manifest:
    version, checksum = stored["format_version"], stored.pop("checksum", None)
    is_format_1 = version == 1 and checksum is None
    if stored["tool"] != _TOOL or not (is_format_1 or checksum == _checksum(stored)):
        raise ValueError("not a valid manifest")
    stages = {}
    for name, record in stored["stages"].items():
        listed = record.get("files", {})
        files = {path: Checksum(**known) if known else None for path, known in listed.items()}
        stages[name] = Record(**(record | {"files": files}))
    return Manifest(stages, stored["unsettled"], stored.get("staged", {}), stored["started"], version)


def _checksum(stored: dict[str, Any]) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(stored, default=vars).encode())


def _candidate_files(root: Location) -> Iterator[Location]:
    """The manifest and its copy, and then what writes that were cut short have left, newest first."""
    entry = root.stat()
    children = root.children() if entry and entry.is_folder else []
    found = [child for child in children if is_manifest_file(child.location.name)]
    for child in sorted(found, key=lambda child: (_is_draft(child.location.name), -child.modified_ms)):
        yield child.location


def _is_draft(name: str) -> bool:
    return name.startswith((f".{layout.MANIFEST}.", f".{layout.MANIFEST_COPY}."))


@cache
def _warn_of_recovery(manifest: str, copy: str) -> None:
    log.warning(
        "%s is missing or damaged, so its copy %s is used. Repeating a command restores it.", manifest, copy
    )
