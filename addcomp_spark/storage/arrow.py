"""Locations in an object store, reached through PyArrow. A Spark Connect client has no Java for Hadoop's."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlencode

import pyarrow as pa
from pyarrow import fs

from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import Entry, Location
from addcomp_spark.storage.remote import RemoteLocation

_ARROW_SCHEMES = {"s3": "s3", "s3a": "s3", "s3n": "s3", "gs": "gs", "gcs": "gs"}


@dataclass(frozen=True)
class ArrowLocation(RemoteLocation):
    # The bucket's URI for PyArrow. It holds no key: the client and the workers each use their own.
    bucket: str = field(repr=False, compare=False)

    @staticmethod
    def resolve(text: str) -> ArrowLocation:
        scheme, _, path = text.partition("://")
        if scheme not in _ARROW_SCHEMES:
            raise InputError(
                f"With Spark Connect, {text} cannot be reached. Use s3://, s3a://, gs:// or a mount that "
                "this machine and the executors share. A corpus may also be a DataFrame."
            )
        scheme = _ARROW_SCHEMES[scheme]
        options = urlencode(_s3_options()) if scheme == "s3" else ""
        location = ArrowLocation(text.removesuffix("/"), f"{scheme}://{path.partition('/')[0]}?{options}")
        try:
            _file_system(location.bucket)
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"PyArrow cannot reach {text}: {error}. Check the URI.") from error
        return location

    @property
    def _system(self) -> Any:
        return _file_system(self.bucket)

    @property
    def _path(self) -> str:
        return _path_of(self)

    def _entry(self, info: Any) -> Entry:
        location = self._at(self.text.removesuffix(self._path) + info.path)
        return Entry(location, not info.is_file, info.size or 0, (info.mtime_ns or 0) // 1_000_000)

    def stat(self) -> Entry | None:
        info = self._system.get_file_info(self._path)
        return None if info.type == fs.FileType.NotFound else self._entry(info)

    def _children(self) -> Iterator[Entry]:
        yield from map(self._entry, self._system.get_file_info(fs.FileSelector(self._path)))

    def _files(self) -> Iterator[Entry]:
        below = self._system.get_file_info(fs.FileSelector(self._path, recursive=True))
        yield from (self._entry(info) for info in below if info.is_file)

    def _open(self) -> tuple[Any, int]:
        stream = self._system.open_input_file(self._path)
        return stream, stream.size()

    def _upload(self, local: str) -> None:
        fs.copy_files(local, self._path, destination_filesystem=self._system)

    def make_folder(self) -> None:
        """An object store needs none."""

    def move_to(self, destination: Location) -> None:
        entry = self.stat()
        if entry and entry.is_folder:  # A folder is no object, so its files move one by one.
            for file in self.files():
                self._move_file(file.location, destination / file.location.relative_to(self))
            self.delete()
        else:
            self._move_file(self, destination)

    def _move_file(self, source: Location, destination: Location) -> None:
        self._system.move(_path_of(source), _path_of(destination))

    def delete(self) -> None:
        if entry := self.stat():
            with suppress(FileNotFoundError):
                (self._system.delete_dir if entry.is_folder else self._system.delete_file)(self._path)


def _path_of(location: Location) -> str:
    return str(location).partition("://")[2]


def _s3_options() -> dict[str, str]:
    """The client's endpoint and region, so that the workers reach the same store."""
    options = {
        "endpoint_override": os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL"),
        "region": os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"),
    }
    return {name: value for name, value in options.items() if value}


@cache
def _file_system(bucket: str) -> Any:
    return fs.FileSystem.from_uri(bucket)[0]
