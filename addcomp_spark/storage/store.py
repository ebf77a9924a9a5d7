"""A run directory as a set of stages, each of which is either complete or absent."""

from __future__ import annotations

import errno
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.access import manifest_of_run, manifest_to_write
from addcomp_spark.storage.building import BuildSeveral, build_stages, is_current, outdated, title_of
from addcomp_spark.storage.contents import RunContents
from addcomp_spark.storage.faults import Effort, find_faults, manifest_faults
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.lock import lock_run
from addcomp_spark.storage.manifest import Manifest
from addcomp_spark.storage.stage import Output, Stage, Stats, digest
from addcomp_spark.storage.writer import Writer

__all__ = ["Output", "ReadOnlyStore", "RunStore", "Stage", "Stats", "digest"]

Loaded = TypeVar("Loaded")


class RunStore(RunContents):
    def __init__(self, root: Location, manifest: Manifest, engine: SparkEngine) -> None:
        super().__init__(root, manifest)
        self.engine = engine
        self._writer: Writer | None = None
        self._has_checked_manifest = False

    @staticmethod
    def open(path: PathLike, spark: Session = None) -> RunStore:
        if isinstance(path, ReadOnlyStore):
            return path
        root = locate(path, spark)
        return RunStore(root, manifest_of_run(root), SparkEngine(spark))

    @staticmethod
    @contextmanager
    def creating(path: PathLike, spark: Session = None) -> Iterator[RunStore]:
        """Open a run for writing, or start one. A new folder in which no stage completes is removed."""
        root = locate(path, spark)
        store = RunStore(root, manifest_to_write(root), SparkEngine(spark))
        is_new = not store.manifest.stages and not root.exists()
        if is_new:
            root.make_folder()
        with store.writing():
            try:
                if not store.manifest.stages:
                    store._require_writer().save()
                yield store
            finally:
                if is_new and not store.manifest.stages:
                    root.delete()

    def load(self, loader: Callable[[RunStore], Loaded]) -> Loaded:
        """What the loader makes of this run. A ``ReadOnlyStore`` makes it once, and keeps it."""
        return loader(self)

    @contextmanager
    def writing(self) -> Iterator[Writer | None]:
        """Hold the run's lock. Nest it round several stages to keep other writers out between them.

        A run that is read-only has no writer, which is an error only once there is something to write.
        """
        if self._writer is not None:
            yield self._writer
            return
        with ExitStack() as stack:
            try:
                lock = stack.enter_context(lock_run(self.root))
            except OSError as error:
                if not isinstance(error, PermissionError) and error.errno != errno.EROFS:
                    raise
            else:
                self.manifest = manifest_to_write(self.root)
                self._writer = Writer(self.root, self.manifest, lock)
                stack.callback(setattr, self, "_writer", None)
                self._writer.clear_leftovers()
            yield self._writer

    @contextmanager
    def transaction(self) -> Iterator[Writer]:
        """Commit the stages of the block all at once, or none. Other readers see the old run meanwhile."""
        with self.writing(), (writer := self._require_writer()).transaction():
            yield writer

    def is_current(self, stage: Stage, *, overwrite: bool = False) -> bool:
        """Whether the stage is complete and undamaged. Other settings are an error without ``overwrite``."""
        return is_current(self, stage, overwrite, self.engine)

    def ensure(self, stage: Stage, build: Callable[[Location], Stats], *, overwrite: bool = False) -> Stats:
        """Build the stage unless it is current, and return its statistics.

        ``build`` fills the empty folder that it is given and returns statistics that JSON can hold. An
        older result stays in place until the new one is whole.
        """
        self.ensure_together([stage], lambda folders: [build(folders[stage.name])], overwrite=overwrite)
        return self.stats(stage.name)

    def ensure_tables(self, stage: Stage, make: Callable[[], Output], *, overwrite: bool = False) -> Stats:
        """The same for a stage whose tables are made in memory."""

        def build(folder: Location) -> Stats:
            tables, stats = make()
            for name, table in tables.items():
                write_table((folder / name if name else folder) / layout.part(0), table)
            return stats

        return self.ensure(stage, build, overwrite=overwrite)

    def ensure_together(
        self, stages: Sequence[Stage], build: BuildSeveral, *, overwrite: bool = False
    ) -> None:
        """Build those of the stages that are not current, in one piece of work.

        ``build`` gets an empty folder for each of them, by name, and returns their statistics in that order.
        A stage may need one that stands before it.
        """
        if outdated(self, stages, overwrite, self.engine):
            with self.writing():
                # Another command may have done the work before this one had the lock.
                if wanted := outdated(self, stages, overwrite, self.engine):
                    build_stages(self._require_writer(), wanted, build, overwrite, self.engine)
            return
        self._restore_manifest()
        if title := title_of(stages):
            progress.log.info("%s: already done", title)

    def verified_files(self, folder: str) -> list[Location]:
        """A table's files, each checked in full, for a reader that does not check them, such as Spark's."""
        if self.manifest.staged and not self._writer:  # Taking the lock moves them into place.
            with self.writing():
                self._require_writer()
        files = self.stored().only(self.require_files(folder))
        if faults := find_faults(files, Effort.FULL, self.engine):
            raise (files / min(faults)).damage()
        return [self.root / path for path in files.checksums]

    def amend(self, name: str, stats: Stats) -> None:
        """Update statistics that only save work later. A read-only run goes without."""
        with self.writing() as writer:
            if writer:
                self.stats(name).update(stats)
                writer.save()

    @contextmanager
    def scratch(self) -> Iterator[Location]:
        """An empty folder on the run's file system that lasts for the block."""
        with self.writing(), self._require_writer().scratch() as folder:
            yield folder

    def _require_writer(self) -> Writer:
        if self._writer is None:
            raise InputError(
                f"{self.root} is read-only, and this command has to write to it. "
                "Copy the run to where you may write, or have its permissions changed."
            )
        return self._writer

    def _restore_manifest(self) -> None:
        if not self._has_checked_manifest and manifest_faults(self.root, self.manifest):
            with self.writing() as writer:
                if writer:
                    writer.save()
        self._has_checked_manifest = True


class ReadOnlyStore(RunStore):
    """A run that is never locked or written. Pass it in place of a run's path, and it stays that way.

    As it cannot change, it keeps each table that it has read, and whatever it has loaded.
    """

    def __init__(self, store: RunStore) -> None:
        super().__init__(store.root, store.manifest, store.engine)
        self._tables: dict[str, pa.Table] = {}
        self._loaded: dict[Callable[..., Any], Any] = {}

    @staticmethod
    def of(store: RunStore) -> ReadOnlyStore:
        return store if isinstance(store, ReadOnlyStore) else ReadOnlyStore(store)

    def table(self, folder: str, stages: Sequence[str] | None = None) -> pa.Table:
        if (key := repr((folder, stages))) not in self._tables:
            self._tables[key] = super().table(folder, stages)
        return self._tables[key]

    def load(self, loader: Callable[[RunStore], Loaded]) -> Loaded:
        if loader not in self._loaded:
            self._loaded[loader] = loader(self)
        return self._loaded[loader]

    def __fspath__(self) -> str:
        return str(self.root)

    @contextmanager
    def writing(self) -> Iterator[None]:
        yield None

    def _require_writer(self) -> Writer:
        raise InputError("The run lacks a stage for this, and is open only for reading.")
