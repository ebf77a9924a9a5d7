"""Taking the text of unchanged files from a run's own token blocks, so that an update need not read them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.archives import Member
from addcomp_spark.corpus.blocks import StoredBlock, stored_blocks
from addcomp_spark.corpus.identity import FileContent
from addcomp_spark.corpus.sources import Source
from addcomp_spark.corpus.writing import Written, describe
from addcomp_spark.engine.placement import SEARCHING, choose_engine
from addcomp_spark.storage import layout
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class Reuse:
    store: RunStore
    # For each file whose text is taken from the blocks: its path there, and its path now.
    paths: Mapping[str, str]

    @staticmethod
    def of_files(
        store: RunStore, unchanged: Mapping[str, tuple[str, FileContent]], sources: Sequence[Source]
    ) -> Reuse:
        """A file may have moved. One with a new name is read again, since its name settles its format."""
        stored = {path for paths in _block_files(store).values() for path in paths}
        paths = {}
        for source in sources:
            outer = source.file
            while isinstance(outer, Member):
                outer = outer.archive
            old, _ = unchanged.get(str(outer), ("", None))
            path = old + str(source.file).removeprefix(str(outer))
            if PureWindowsPath(old).name == PureWindowsPath(str(outer)).name and path in stored:
                paths[path] = str(source.file)
        return Reuse(store, paths)

    def describe(self, sources: Sequence[Source]) -> str:
        stored = {path for paths in _block_files(self.store).values() for path in paths}
        removed = stored - self.paths.keys() - {str(source.file) for source in sources}
        text = f"Files to read: {len(sources) - len(self.paths):,}. Unchanged: {len(self.paths):,}"
        return f"{text}. Removed: {len(removed):,}" if removed else text

    def write(self, folder: TaskFolder) -> list[Written]:
        """The blocks again, without the records of any other files."""
        files, tasks = _block_files(self.store).values(), []
        for number, (block, own) in enumerate(zip(stored_blocks(self.store), files, strict=False)):
            if paths := {path: self.paths[path] for path in own if path in self.paths}:
                tasks.append((number, block, paths))
        engine = choose_engine(self.store.engine, SEARCHING, sum(block.tokens for _, block, _ in tasks))
        return engine.map(tasks, lambda task: _write(*task, folder)) if tasks else []

    def tally(self, name: str) -> dict[str, int]:
        """A statistic that the run has by file, for these files."""
        by_file = self.store.stats(layout.TOKENS).get(name, {})
        return {self.paths[path]: count for path, count in by_file.items() if path in self.paths}


def _block_files(store: RunStore) -> dict[str, list[str]]:
    """Blocks that do not name their files cannot be reused."""
    return store.stats(layout.TOKENS).get("block_files", {})


def _write(number: int, stored: StoredBlock, paths: Mapping[str, str], folder: TaskFolder) -> Written:
    outline, file = stored.read_outline(), folder.new_file()
    position = -1, number  # They come before all that is read now.
    before = outline.records["file"].to_pylist()
    if (now := [paths.get(path) for path in before]) == before:
        file.write_bytes(stored.file.read_bytes())
        return describe(outline, position, file.name)
    block = stored.read_text()
    column = block.records.column_names.index("file")
    records = block.records.set_column(column, "file", pa.array(now, pa.string()))
    block = replace(block, records=records).keep_records(np.array([path is not None for path in now]))
    block.write(file)
    return describe(block, position, file.name)
