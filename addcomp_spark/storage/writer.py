"""Changing a run under its lock, in steps after any of which the process may be killed."""

from __future__ import annotations

import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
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
            for path in self.manifest.unsettled:
                (self.root / path).delete()
            self.manifest.unsettled = []
            self.save()
        (self.root / layout.WORK).delete()

    @contextmanager
    def building(self, stages: Sequence[Stage]) -> Iterator[dict[str, Location]]:
        """An empty folder for each stage, by name."""
        new = [
            stage.name for stage in stages if stage.name not in self.manifest.stages and not stage.adds_files
        ]
        self.manifest.started = stages[0].name
        self._clear(new, with_copy=False)
        with ExitStack() as stack:
            # On an object store a move is a copy, so what replaces nothing is built where it will stay.
            folders = {name: self.root / name for name in new if self.root.is_object_store}
            yield {s.name: folders.get(s.name) or stack.enter_context(self.scratch()) for s in stages}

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
        old_paths = [path for old in replaced for path in old.paths]
        if replaced:
            self._clear([*old_paths, *record.paths, *stage.outdates], with_copy=True)
        elif stage.adds_files:
            self._clear(record.paths, with_copy=False)
        if stage.adds_files:
            for path in record.paths:
                (built / path).move_to(self.root / path)
        elif record.files and built != self.root / stage.name:
            built.move_to(self.root / stage.name)
        manifest.stages[stage.name] = record
        settled = {*old_paths, *record.paths, *stage.outdates}
        manifest.unsettled = [path for path in manifest.unsettled if path not in settled]
        manifest.started = None
        self.save()

    def repair(self, stage: Stage, record: Record, built: Location, sound: Collection[str]) -> None:
        """Put a rebuilt stage in place, file by file: other stages may have added theirs to its folder.

        The new record comes first, so a repair that is cut short leaves files that fail their checksums.
        """
        manifest, old = self.manifest, self.manifest.stages[stage.name]
        manifest.stages[stage.name] = record
        manifest.started = None
        surplus = [path for path in old.files if path not in record.files]
        self._clear(surplus, with_copy=True)
        for path, checksum in record.files.items():
            if path not in sound or old.files[path] != checksum:
                (self.root / path).delete()
                within = path if stage.adds_files else path.removeprefix(f"{stage.name}/")
                (built / within).move_to(self.root / path)
        manifest.unsettled = [path for path in manifest.unsettled if path not in surplus]
        self.save()

    def _clear(self, paths: Sequence[str], *, with_copy: bool) -> None:
        """Delete paths once the manifest has them as unsettled, which they stay until a commit."""
        self.manifest.unsettled = list(dict.fromkeys([*self.manifest.unsettled, *paths]))
        self.save(with_copy=with_copy)
        for path in dict.fromkeys(paths):
            (self.root / path).delete()
