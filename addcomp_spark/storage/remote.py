"""What locations with a scheme have in common, whichever client reaches them."""

import io
import os
import re
import tempfile
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any, BinaryIO, Self

from addcomp_spark.storage.location import Entry, Location

# An upload to these appears whole or not at all.
_OBJECT_STORES = {"s3", "s3a", "s3n", "gs", "gcs", "oss", "cos", "cosn", "wasb", "wasbs"}
_READ_BYTES = 4 << 20


@dataclass(frozen=True)
class RemoteLocation(Location):
    # The URI with no final slash, even at the root.
    text: str

    @abstractmethod
    def _children(self) -> Iterator[Entry]: ...

    @abstractmethod
    def _files(self) -> Iterator[Entry]: ...

    @abstractmethod
    def _open(self) -> tuple[Any, int]:
        """A raw stream, and its size."""

    @abstractmethod
    def _upload(self, local: str) -> None: ...

    def __str__(self) -> str:
        return self.text

    @property
    def uri(self) -> str:
        return self.text

    @property
    def name(self) -> str:
        return self.text.rpartition("/")[2]

    @property
    def is_object_store(self) -> bool:
        return self.text.partition(":")[0] in _OBJECT_STORES

    @property
    def parent(self) -> Self:
        is_root = re.fullmatch(r"[^/]+(//[^/]*)?", self.text)
        return self if is_root else self._at(self.text.rpartition("/")[0])

    def __truediv__(self, relative: str) -> Self:
        return self._at(f"{self.text}/{relative}")

    def _at(self, text: str) -> Self:
        return replace(self, text=text.removesuffix("/"))

    def children(self) -> list[Entry]:
        return self._listed(self._children())

    def files(self) -> Iterator[Entry]:
        return iter(self._listed(self._files()))

    def _listed(self, entries: Iterable[Entry]) -> list[Entry]:
        try:
            return sorted(entries, key=lambda entry: str(entry.location))
        except FileNotFoundError:
            if self.is_object_store:
                return []
            raise

    def matches(self) -> list[Entry]:
        start = self
        while start != start.parent and re.search(r"[*?[]", start.text):
            start = start.parent
        entry = start.stat()
        if entry is None or start == self:
            return [entry] if entry else []
        pattern = self.relative_to(start).split("/")
        return self._listed(set(_matching(entry, [*pattern, "*"] if pattern[-1] == "**" else pattern)))

    def open(self) -> BinaryIO:
        stream, size = self._open()
        if size > _READ_BYTES:
            return io.BufferedReader(stream, _READ_BYTES)
        with stream:  # One request, however its reader seeks.
            return io.BytesIO(stream.read())

    @contextmanager
    def create(self) -> Iterator[BinaryIO]:
        with tempfile.TemporaryDirectory(prefix="addcomp-") as folder:
            local = os.path.join(folder, "upload")
            with open(local, "wb") as stream:
                yield stream
            self._upload(local)


def _matching(entry: Entry, pattern: Sequence[str]) -> Iterator[Entry]:
    """As ``glob`` does on a local disk: ``**`` is any number of folders, and a hidden name needs its dot."""
    if not pattern:
        yield entry
        return
    if not entry.is_folder:
        return
    first, rest = pattern[0], pattern[1:]
    if first == "**":
        yield from _matching(entry, rest)
    for child in entry.location.children():
        name = child.location.name
        is_hidden = name.startswith(".") and not first.startswith(".")
        if fnmatchcase(name, first) and not is_hidden:
            yield from _matching(child, pattern if first == "**" else rest)
