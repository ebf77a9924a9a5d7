"""What a run holds: the records of its complete stages, and their files and tables."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from addcomp_spark.errors import InputError
from addcomp_spark.progress import log
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import Stored
from addcomp_spark.storage.files import read_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.manifest import Manifest
from addcomp_spark.storage.migrations.format1 import upgrade_for
from addcomp_spark.storage.stage import Record, Stats


class RunContents:
    def __init__(self, root: Location, manifest: Manifest) -> None:
        self.root = root
        self.manifest = manifest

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
        return self.record(name)

    def warn_of_gaps(self) -> None:
        """Say what the stored corpus lacks, if a migration has noted anything."""
        for gap in self.stats(layout.TOKENS).get("lacks", []):
            log.warning("%s: %s", self.root, gap)

    def stored(self, path: str = "") -> Stored:
        """A file or folder of complete stages, to read from. By default, the whole run."""
        stages = self.manifest.stages
        checksums = {
            file: checksum or upgrade_for(file, record, stages)
            for record in stages.values()
            for file, checksum in record.files.items()
        }
        run = Stored(self.root, "", checksums, dict(self.manifest.staged))
        return run / path if path else run

    def files(self, folder: str, stages: Sequence[str] | None = None) -> list[str]:
        """The Parquet files below a folder, oldest stage first: of all complete stages, or of these."""
        return [
            path
            for name in (self.manifest.stages if stages is None else stages)
            for path in self.record(name).files
            if path.startswith(f"{folder}/") and path.endswith(".parquet") and "/_" not in path
        ]

    def require_files(self, folder: str, stages: Sequence[str] | None = None) -> list[str]:
        if not (files := self.files(folder, stages)):
            raise InputError(f"{self.root} has no table {folder!r}. `addcomp info` lists what it holds.")
        return files

    def table(self, folder: str, stages: Sequence[str] | None = None) -> pa.Table:
        """A table by its folder. ``key=value`` folders below that one become string columns."""
        run, tables = self.stored(), []
        for path in self.require_files(folder, stages):
            table = read_table(run / path)
            for level in path.removeprefix(f"{folder}/").split("/")[:-1]:
                key, is_partition, value = level.partition("=")
                if is_partition:
                    table = table.append_column(key, pa.repeat(value, len(table)))
            tables.append(table)
        return pa.concat_tables(tables, promote_options="default")
