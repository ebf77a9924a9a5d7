"""Changing a run under its lock, in steps after any of which the process may be killed."""

from __future__ import annotations

import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.lock import Lock
from addcomp_spark.storage.manifest import Manifest
from addcomp_spark.storage.stage import Record, Stage


@dataclass(frozen=True)
class Writer:
    root: Location
    manifest: Manifest
    lock: Lock

    def save(self, *, with_copy: bool = True) -> None:
        """The copy is spared the steps that lead up to a commit."""
        self.lock.confirm()
        self.manifest.write(self.root, with_copy=with_copy)

    def clear_leftovers(self) -> None:
        """Of a writer that was cut short."""
        if self.manifest.unsettled:
            self._settle()
        (self.root / layout.WORK).delete()

    def announce(self, name: str) -> None:
        self.manifest.started = name
        self.save(with_copy=False)

    @contextmanager
    def scratch(self) -> Iterator[Location]:
        work = self.root / layout.WORK
        own = work / uuid.uuid4().hex
        try:
            (own / "out").make_folder()
            yield own / "out"
        finally:
            # A cancelled task may still be writing here. The next writer clears what it leaves.
            with suppress(OSError):
                own.delete()
                if not work.children():
                    work.delete()

    def commit(self, stage: Stage, record: Record, built: Location) -> None:
        """Put a built stage in place of any older result, and of all that was made from that."""
        manifest = self.manifest
        replaced = [manifest.stages.pop(name) for name in manifest.with_dependents(stage.name)]
        doomed = [*record.paths, *(path for old in replaced for path in old.paths)]
        manifest.unsettled = list(dict.fromkeys([*doomed, *(stage.outdates if replaced else ())]))
        self.save(with_copy=bool(replaced))
        for path in manifest.unsettled:
            (self.root / path).delete()
        for path in record.paths:
            (built / path if stage.adds_files else built).move_to(self.root / path)
        manifest.stages[stage.name] = record
        manifest.unsettled, manifest.started = [], None
        self.save()

    def repair(self, stage: Stage, record: Record, built: Location, sound: Collection[str]) -> None:
        """Put a rebuilt stage in place, file by file: other stages may have added theirs to its folder.

        The new record comes first, so a repair that is cut short leaves files that fail their checksums.
        """
        manifest, old = self.manifest, self.manifest.stages[stage.name]
        manifest.stages[stage.name] = record
        manifest.unsettled = [path for path in old.files if path not in record.files]
        manifest.started = None
        self.save()
        for path, checksum in record.files.items():
            if path not in sound or old.files[path] != checksum:
                (self.root / path).delete()
                within = path if stage.adds_files else path.removeprefix(f"{stage.name}/")
                (built / within).move_to(self.root / path)
        self._settle()

    def _settle(self) -> None:
        for path in self.manifest.unsettled:
            (self.root / path).delete()
        self.manifest.unsettled = []
        self.save()
