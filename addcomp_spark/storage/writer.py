"""Changing a run under its lock. The process may be killed at any step, and leaves the old state or the new.

Writing the manifest is the commit. It names the old paths that are still to be deleted, and the new ones that
still lie in the work folder. Readers look for them there, and the next writer finishes the job.
"""

import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy

from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.lock import Lock
from addcomp_spark.storage.manifest import Manifest
from addcomp_spark.storage.stage import Record, Stage


class Writer:
    def __init__(self, root: Location, manifest: Manifest, lock: Lock) -> None:
        self.root, self.manifest, self._lock = root, manifest, lock
        self._is_in_transaction = False
        # The stages that are being built in their final place.
        self._in_place: set[str] = set()

    def save(self, *, with_copy: bool = True) -> None:
        """The copy is not written for the steps that lead up to a commit."""
        self._lock.confirm()
        if not self._is_in_transaction:
            self.manifest.write(self.root, with_copy=with_copy)

    def clear_leftovers(self) -> None:
        """Finish the commit of a writer that was cut short, and delete what it had not committed."""
        self._settle()
        (self.root / layout.WORK).delete()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make all commits of the block as one. Until then only this writer's store sees them."""
        before = deepcopy(vars(self.manifest))
        self._is_in_transaction = True
        try:
            yield
        except BaseException:
            vars(self.manifest).update(before)
            with suppress(OSError):
                (self.root / layout.WORK).delete()
            raise
        finally:
            self._is_in_transaction = False
        self._publish()
        (self.root / layout.WORK).delete()

    @contextmanager
    def building(self, stages: Sequence[Stage]) -> Iterator[dict[str, Location]]:
        """An empty folder for each stage, by name."""
        in_place = [stage.name for stage in stages if self._suits_in_place(stage)]
        self._in_place.update(in_place)
        self.manifest.unsettled += in_place
        self.manifest.started = stages[0].name
        self.save(with_copy=False)
        with ExitStack() as stack:
            stack.callback(self._in_place.difference_update, in_place)
            folders = {name: self.root / name for name in in_place}
            for folder in folders.values():
                folder.delete()
            yield {s.name: folders.get(s.name) or stack.enter_context(self.scratch()) for s in stages}

    @contextmanager
    def scratch(self) -> Iterator[Location]:
        work, name = self.root / layout.WORK, uuid.uuid4().hex
        try:
            (work / name / "out").make_folder()
            yield work / name / "out"
        finally:
            if not any(name in staged for staged in self.manifest.staged.values()):
                # A cancelled task may still be writing here. The next writer clears what it leaves.
                with suppress(OSError):
                    (work / name).delete()
                    if not work.children():
                        work.delete()

    def commit(self, stage: Stage, record: Record, built: Location) -> None:
        """Put a built stage in place of any older result, and of all that was made from that."""
        if stage.name in self.manifest.stages:
            self._discard(stage.outdates)
            self.remove(self.manifest.with_dependents(stage.name))
        self.manifest.stages[stage.name] = record
        if stage.name in self._in_place:
            self.manifest.unsettled.remove(stage.name)
        elif stage.adds_files:
            self._stage({path: built / path for path in record.paths})
        elif record.files:
            self._stage({stage.name: built})
        self._publish()

    def patch(self, stage: Stage, record: Record, built: Location, unchanged: Collection[str]) -> None:
        """Replace a stage's files one by one, apart from those that are ``unchanged``. Other stages stay."""
        self._discard([path for path in self.manifest.stages[stage.name].files if path not in unchanged])
        self.manifest.stages[stage.name] = record
        prefix = "" if stage.adds_files else f"{stage.name}/"
        new = [path for path in record.files if path not in unchanged]
        self._stage({path: built / path.removeprefix(prefix) for path in new})
        self._publish()

    def remove(self, names: Sequence[str]) -> None:
        """Take these stages out of the run, as part of the next commit."""
        for name in names:
            self._discard(self.manifest.stages.pop(name).paths)

    def _suits_in_place(self, stage: Stage) -> bool:
        """On an object store a move is a copy, so what replaces nothing is built where it will stay."""
        is_new = stage.name not in self.manifest.stages and not stage.adds_files
        return is_new and self.root.is_object_store and not self._is_in_transaction

    def _discard(self, paths: Sequence[str]) -> None:
        for path in paths:
            self.manifest.staged.pop(path, None)
            self.manifest.unsettled.append(path)

    def _stage(self, sources: dict[str, Location]) -> None:
        self._discard([path for path in sources if (self.root / path).exists()])
        self.manifest.staged |= {path: source.relative_to(self.root) for path, source in sources.items()}

    def _publish(self) -> None:
        self.manifest.started = None
        self.save()
        if not self._is_in_transaction:
            self._settle()

    def _settle(self) -> None:
        """Delete the old paths, and then move the new ones in. Each half is safe to repeat."""
        manifest = self.manifest
        if obsolete := [path for path in dict.fromkeys(manifest.unsettled) if path not in self._in_place]:
            for path in obsolete:
                (self.root / path).delete()
            manifest.unsettled = [path for path in manifest.unsettled if path in self._in_place]
            self.save()
        if manifest.staged:
            for path, staged in manifest.staged.items():
                _finish_move(self.root / staged, self.root / path)
            manifest.staged = {}
            self.save()


def _finish_move(source: Location, destination: Location) -> None:
    """On an object store, a move that was cut short has left some files at each end."""
    if (entry := source.stat()) is None:
        return
    if entry.is_folder and destination.exists():
        for file in list(source.files()):
            _finish_move(file.location, destination / file.location.relative_to(source))
    else:
        destination.delete()
        source.move_to(destination)
