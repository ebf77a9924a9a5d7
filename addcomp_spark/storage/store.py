"""A run directory as a set of stages, each of which is either complete or absent."""

from __future__ import annotations

import json
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import read_table
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.lock import Lock, lock_run
from addcomp_spark.storage.manifest import Manifest, Record, describe_differences

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Stats = dict[str, Any]
BuildSeveral = Callable[[dict[str, Location]], Sequence[Stats]]


@dataclass(frozen=True)
class Stage:
    """What is to be built. It is rebuilt without asking if ``needs`` has changed or its folder is gone."""

    name: str
    title: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    needs: Sequence[str] = ()
    # Instead of becoming the folder ``name``, the built folder mirrors the run and adds its files to it.
    adds_files: bool = False
    # Too quick to deserve a line of progress.
    is_quiet: bool = False


class RunStore:
    def __init__(self, root: Location, manifest: Manifest, engine: SparkEngine) -> None:
        self.root = root
        self.manifest = manifest
        self.engine = engine
        self._lock: Lock | None = None

    @staticmethod
    def open(path: PathLike, spark: SparkSession | None = None) -> RunStore:
        root = locate(path, spark)
        if not (root / layout.MANIFEST).exists():
            cause = f"it has no {layout.MANIFEST}" if root.exists() else "it does not exist"
            raise InputError(f"{root} is not a run: {cause}. Make one with `addcomp count CORPUS --out RUN`.")
        return RunStore(root, Manifest.read(root), SparkEngine(spark))

    @staticmethod
    @contextmanager
    def creating(path: PathLike, spark: SparkSession | None = None) -> Iterator[RunStore]:
        """Open a run for writing, or start one. A new folder in which no stage completes is removed."""
        root = locate(path, spark)
        existed = root.exists()
        store = RunStore(root, _manifest_if_ours(root), SparkEngine(spark))
        root.make_folder()
        with store.writing():
            try:
                if not store.manifest.stages:
                    store.manifest.write(root)
                yield store
            finally:
                if not existed and not store.manifest.stages:
                    root.delete()

    def has(self, name: str) -> bool:
        return name in self.manifest.stages

    def record(self, name: str) -> Record:
        return self.manifest.stages[name]

    def stats(self, name: str) -> Stats:
        return self.record(name).stats

    def settings(self, name: str) -> dict[str, Any]:
        return self.record(name).settings

    def stages(self, folder: str) -> list[str]:
        """The complete stages at or below a folder, oldest first."""
        return [name for name in self.manifest.stages if f"{name}/".startswith(f"{folder}/")]

    def require(self, name: str, remedy: str) -> Record:
        if not self.has(name):
            raise InputError(f"{self.root} has no complete stage {name}. {remedy}")
        return self.manifest.stages[name]

    def files(self, folder: str) -> list[str]:
        """The Parquet files at or below a folder that complete stages have written, oldest stage first."""
        found: dict[str, None] = {}
        stages = self.manifest.stages.values()
        for path in (path for record in stages for path in record.paths):
            if path.endswith(".parquet"):
                found.pop(path, None)  # It was added to an older stage's folder, and was met there.
                found[path] = None
            elif f"{path}/".startswith(f"{folder}/") or folder.startswith(f"{path}/"):
                found.update(dict.fromkeys(_relative_files(self.root, self.root / path)))
        return [
            path
            for path in found
            if path.startswith(f"{folder}/") and path.endswith(".parquet")
            if path not in self.manifest.unsettled and "/_" not in path
        ]

    def require_files(self, folder: str) -> list[str]:
        if not (files := self.files(folder)):
            raise InputError(f"{self.root} has no table {folder!r}. `addcomp info` lists what it holds.")
        return files

    def table(self, folder: str) -> pa.Table:
        """A table by its folder. ``key=value`` folders below that one become string columns."""
        tables = []
        for path in self.require_files(folder):
            table = read_table(self.root / path)
            for level in path.removeprefix(f"{folder}/").split("/")[:-1]:
                key, is_partition, value = level.partition("=")
                if is_partition:
                    table = table.append_column(key, pa.repeat(value, len(table)))
            tables.append(table)
        return pa.concat_tables(tables, promote_options="default")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the run's lock. Nest it round several stages to keep other writers out between them."""
        if self._lock is not None:
            yield
            return
        with lock_run(self.root) as self._lock:
            try:
                self.manifest = _manifest_if_ours(self.root)
                self._settle()
                (self.root / layout.WORK).delete()
                yield
            finally:
                self._lock = None

    def is_current(self, stage: Stage, *, overwrite: bool = False) -> bool:
        """Whether the stage is complete as asked. Other settings are an error without ``overwrite``."""
        record = self.manifest.stages.get(stage.name)
        if record is None:
            return False
        settings = _as_json(stage.settings)
        is_there = all((self.root / path).exists() for path in record.paths)
        dependents = self.manifest.with_dependents(stage.name)[1:]
        cleared = list(dict.fromkeys(name.partition("/")[0] for name in dependents))
        remedy = "Pass --overwrite to replace it"
        remedy += f" and clear what depends on it ({', '.join(cleared)})." if cleared else "."
        if record.settings != settings and not overwrite:
            differences = describe_differences(record.settings, settings)
            raise InputError(
                f"{self.root} already holds {stage.name}, made differently: {differences}. {remedy}"
            )
        # Other stages come back by themselves, but embeddings have settings that only the user knows.
        if not is_there and layout.EMBEDDINGS in cleared and not overwrite:
            raise InputError(f"{self.root / stage.name} has been deleted. {remedy}")
        return is_there and record.settings == settings and record.needs == list(stage.needs)

    def ensure(self, stage: Stage, build: Callable[[Location], Stats], *, overwrite: bool = False) -> Stats:
        """Build the stage unless it is current, and return its statistics.

        ``build`` fills the empty folder that it is given and returns statistics that JSON can hold. An
        older result stays in place until the new one is whole.
        """
        self.ensure_together([stage], lambda folders: [build(folders[stage.name])], overwrite=overwrite)
        return self.stats(stage.name)

    def ensure_together(
        self, stages: Sequence[Stage], build: BuildSeveral, *, overwrite: bool = False
    ) -> None:
        """Build those of the stages that are not current, in one piece of work.

        ``build`` gets an empty folder for each of them, by name, and returns their statistics in that order.
        A stage may need one that stands before it.
        """
        if not self._outdated(stages, overwrite):
            if title := _title(stages):
                progress.log.info("%s: already done", title)
            return
        with self.writing():
            if outdated := self._outdated(stages, overwrite):
                title = _title(outdated)
                with progress.step(title) if title else nullcontext():
                    self._build(outdated, build)

    def _outdated(self, stages: Sequence[Stage], overwrite: bool) -> list[Stage]:
        outdated: list[Stage] = []
        for stage in stages:
            loses_a_need = any(earlier.name in stage.needs for earlier in outdated)
            if not self.is_current(stage, overwrite=overwrite) or loses_a_need:
                outdated.append(stage)
        return outdated

    @contextmanager
    def scratch(self) -> Iterator[Location]:
        """An empty folder on the run's file system that lasts for the block."""
        with self.writing():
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

    def _build(self, stages: Sequence[Stage], build: BuildSeveral) -> None:
        names = [stage.name for stage in stages]
        for need in (need for stage in stages for need in stage.needs if need not in names):
            self.require(need, "Another command has cleared it; run that stage again.")
        self.manifest.started = names[0]
        self._save()
        started = time.monotonic()
        with ExitStack() as stack:
            folders = {name: stack.enter_context(self.scratch()) for name in names}
            results = build(folders)
            seconds = round((time.monotonic() - started) / len(stages), 1)
            for stage, stats in zip(stages, results, strict=True):
                built = folders[stage.name]
                if stage.adds_files:
                    moves = {path: built / path for path in _relative_files(built, built)}
                else:
                    moves = {stage.name: built}
                record = Record(
                    _as_json(stage.settings), list(stage.needs), list(moves), _as_json(stats), seconds
                )
                self._commit(stage.name, record, moves)

    def _commit(self, name: str, record: Record, moves: Mapping[str, Location]) -> None:
        outdated = [self.manifest.stages.pop(old) for old in self.manifest.with_dependents(name)]
        self.manifest.unsettled = [*moves, *(path for old in outdated for path in old.paths)]
        self._save()
        for path in self.manifest.unsettled:
            (self.root / path).delete()
        if outdated and name in (layout.TOKENS, layout.LEXICON):  # Nothing in the report is true any more.
            (self.root / layout.REPORT).delete()
        for path, built in moves.items():
            built.move_to(self.root / path)
        self.manifest.stages[name] = record
        self.manifest.unsettled, self.manifest.started = [], None
        self._save()

    def _settle(self) -> None:
        if self.manifest.unsettled:
            for path in self.manifest.unsettled:
                (self.root / path).delete()
            self.manifest.unsettled = []
            self._save()

    def _save(self) -> None:
        assert self._lock is not None
        self._lock.confirm()
        self.manifest.write(self.root)


def _title(stages: Sequence[Stage]) -> str:
    return "; ".join(dict.fromkeys(stage.title for stage in stages if not stage.is_quiet))


def _manifest_if_ours(root: Location) -> Manifest:
    """The manifest of a run, or a new one for a missing or empty folder. Anything else is refused."""
    entry = root.stat()
    if entry and not entry.is_folder:
        raise InputError(f"{root} is a file. A run needs a new or empty folder.")
    names = {child.location.name for child in root.children()} if entry else set()
    if layout.MANIFEST in names:
        return Manifest.read(root)
    if any(name != layout.LOCK and not name.startswith(f".{layout.MANIFEST}.") for name in names):
        raise InputError(f"{root} is not a run and is not empty, so it is left alone. Name a new folder.")
    return Manifest()


def _relative_files(root: Location, folder: Location) -> list[str]:
    return [str(entry.location).removeprefix(f"{root}/") for entry in folder.files()]


def _as_json(value: Mapping[str, Any]) -> dict[str, Any]:
    """As it will read back: tuples as lists, NumPy values as Python's, NaN and infinities as null."""
    text = json.dumps(dict(value), default=lambda array: array.tolist())
    return json.loads(text, parse_constant=lambda _: None)
