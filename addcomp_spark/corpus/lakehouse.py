"""Noticing Delta, Iceberg and Hudi tables, whose folders keep the files of rows that were deleted."""

import re
from collections.abc import Iterable
from contextlib import suppress

from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import Location

# The path of each kind's log, which alone says what rows are live.
_LOGS = {
    "delta": re.compile(r"/_delta_log(/|$)"),
    "hudi": re.compile(r"/\.hoodie(/|$)"),
    "iceberg": re.compile(r"/metadata/[^/]*\.metadata\.json(\.gz)?$"),
}
_LOG_FOLDERS = ("_delta_log", ".hoodie", "metadata")
_PART_OF_A_TABLE = re.compile(r".+=.*|\d+|data|.*\.parquet")


def refuse_log(path: str) -> None:
    for kind, pattern in _LOGS.items():
        if log := pattern.search(path):
            raise InputError(
                f"{path[: log.start()]} is a table of {kind.title()}, whose files hold deleted rows too. "
                f"Read it with spark.read.format('{kind}').load(...), and pass that DataFrame to "
                "addcomp_spark.count_corpus."
            )


def refuse_parts(locations: Iterable[Location]) -> None:
    """The same for a table's partitions and Parquet files, when they are named without its log."""
    folders: set[Location] = set()
    for location in locations:
        while _PART_OF_A_TABLE.fullmatch(location.name) and location.parent not in folders:
            location = location.parent
            folders.add(location)
    for log in (folder / name for folder in sorted(folders, key=str) for name in _LOG_FOLDERS):
        with suppress(OSError):  # The user need not be allowed to look above the corpus.
            if (entry := log.stat()) and entry.is_folder:
                for child in log.children():
                    refuse_log(str(child.location))
