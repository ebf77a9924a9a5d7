"""The folders from which a corpus's files are named, in the sources and the ids of documents."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from addcomp_spark.storage.store import Stats


def common_folder(files: list[str]) -> str:
    """The longest start of all the sorted paths that ends in a slash. They may be URLs."""
    return max(filter(files[-1].startswith, _folders(files[0])), key=len)


def id_folder(tokens: Stats, earlier: Stats) -> str:
    """From the statistics of the tokens. An update keeps the earlier folder, and follows a move."""
    files, old_files = _files(tokens), _files(earlier)
    if "id_folder" not in earlier:
        return common_folder(files)
    if set(files) & set(old_files):
        return earlier["id_folder"]
    names = {file.removeprefix(earlier["id_folder"]) for file in old_files}
    moved = Counter(folder for file in files for folder in _folders(file) if file[len(folder) :] in names)
    return max(moved, key=moved.__getitem__, default=common_folder(files))


def path_from(folder: str, file: str) -> str:
    return file.removeprefix(folder) if file.startswith(folder) else posixpath.relpath(file, folder)


def _files(tokens: Stats) -> list[str]:
    return sorted({file for files in tokens.get("block_files", {}).values() for file in files})


def _folders(file: str) -> Iterator[str]:
    return accumulate(re.findall(r"[^/\\]*[/\\]", file), initial="")
