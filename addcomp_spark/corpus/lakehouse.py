"""Tables whose folders also hold rows that were deleted or never committed, which only a log tells apart."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import Location

# The path of each kind's log, which alone says what rows are live.
_LOGS = {
    "Delta": re.compile(r"/_delta_log(/|$)"),
    "Hudi": re.compile(r"/\.hoodie(/|$)"),
    "Iceberg": re.compile(r"/metadata/[^/]*\.metadata\.json(\.gz)?$"),
    "Structured Streaming": re.compile(r"/_spark_metadata(/|$)"),
}
_LOG_FOLDERS = ("_delta_log", ".hoodie", "metadata", "_spark_metadata")
_PART_OF_A_TABLE = re.compile(r".+=.*|\d+|data|.*\.parquet|part-.*")
_TRANSACTION = re.compile(r"-tid-(\d+)-")


def refuse_log(path: str) -> None:
    for kind, pattern in _LOGS.items():
        if log := pattern.search(path):
            raise InputError(
                f"{path[: log.start()]} is a table of {kind}, whose files hold deleted or uncommitted rows "
                "too. Load it with spark.read, and pass that DataFrame to addcomp_spark.count_corpus."
            )


def uncommitted(files: Sequence[Location]) -> set[Location]:
    """The files that Databricks hides: those of a write that has not ended, or that a later one replaced."""
    hidden = set()
    for folder in {file.parent for file in files if _TRANSACTION.search(file.name)}:
        names = {entry.location.name for entry in folder.children()}
        logs = {name: _commit(folder / name) for name in names if name.startswith("_committed_")}
        removed = {name for log in logs.values() for name in log.get("removed", ())}
        added = {name for log in logs.values() for name in log.get("added", ())}
        for name in names:
            found = _TRANSACTION.search(name)
            is_logged = found and (f"_started_{found[1]}" in names or f"_committed_{found[1]}" in names)
            if name in removed or (is_logged and name not in added):
                hidden.add(folder / name)
    return hidden.intersection(files)


def _commit(log: Location) -> dict[str, list[str]]:
    try:
        return dict(json.loads(log.read_bytes()))
    except (ValueError, TypeError):
        raise InputError(
            f"{log} is damaged, or is being written. Try again when the write has ended."
        ) from None


def refuse_parts(locations: Iterable[Location]) -> None:
    """The same for a table's partitions and files, when they are named without its log."""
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
