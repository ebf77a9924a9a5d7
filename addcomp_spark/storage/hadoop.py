"""Locations on any Hadoop file system, reached through Hadoop's own client."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from addcomp_spark.errors import InputError
from addcomp_spark.storage.hadoop_client import HadoopClient, client_for, packed, translated_errors
from addcomp_spark.storage.location import Entry, Location
from addcomp_spark.storage.remote import RemoteLocation


@dataclass(frozen=True)
class HadoopLocation(RemoteLocation):
    # The session's Hadoop configuration as compressed XML, so that a task resolves the path as it does.
    configuration: bytes = field(repr=False, compare=False)

    @staticmethod
    def resolve(text: str, configuration: Any) -> HadoopLocation:
        location = HadoopLocation(text.removesuffix("/"), packed(configuration))
        try:
            with location._access() as (system, path):
                return location._at(system.makeQualified(path).toString())
        except OSError as error:
            raise InputError(
                f"Hadoop cannot reach {text}: {error}. Check the URI, and pass its connector and settings "
                "with --conf (spark.jars.packages, spark.hadoop.*)."
            ) from error

    @property
    def _client(self) -> HadoopClient:
        return client_for(self.configuration)

    @contextmanager
    def _access(self) -> Iterator[tuple[Any, Any]]:
        with translated_errors():
            path = self._client.path(self.text)
            yield self._client.file_system(path), path

    def _entry(self, status: Any) -> Entry:
        location = self._at(status.getPath().toString())
        return Entry(location, status.isDirectory(), status.getLen(), status.getModificationTime())

    def stat(self) -> Entry | None:
        with suppress(FileNotFoundError), self._access() as (system, path):
            return self._entry(system.getFileStatus(path))
        return None

    def _children(self) -> Iterator[Entry]:
        with self._access() as (system, path):
            yield from map(self._entry, system.listStatus(path))

    def _files(self) -> Iterator[Entry]:
        with self._access() as (system, path):
            statuses = system.listFiles(path, True)
            while statuses.hasNext():
                yield self._entry(statuses.next())

    def matches(self) -> list[Entry]:
        if "**" in self.text:  # Hadoop would read it as *.
            return super().matches()
        with self._access() as (system, path):
            return [self._entry(status) for status in system.globStatus(path) or []]

    def _open(self) -> tuple[io.RawIOBase, int]:
        with self._access() as (system, path):
            status = system.getFileStatus(path)
            stream = system.openFile(path).withFileStatus(status).build().get()
            return _Reader(self._client, stream, status.getLen()), status.getLen()

    def _upload(self, local: str) -> None:
        with self._access() as (system, path):
            if self.is_object_store:
                return self._client.upload(local, system.create(path, True))
            draft = self._client.path(str(self.draft()))
            self._client.upload(local, system.create(draft, True))
            self._client.replace(draft, path)

    def make_folder(self) -> None:
        if not self.is_object_store:
            with self._access() as (system, path):
                system.mkdirs(path)

    def move_to(self, destination: Location) -> None:
        with self._access() as (system, path):
            target = self._client.path(str(destination))
            if not self.text.startswith("s3a:"):  # S3A needs no folder to move into.
                system.mkdirs(target.getParent())
            if not system.rename(path, target):
                raise OSError(f"Could not move {self} to {destination}")

    def delete(self) -> None:
        with self._access() as (system, path):
            deleted = system.delete(path, True)
            # An object store raises its failures, so there it is not worth a request to look.
            if not deleted and not self.is_object_store and system.exists(path):
                raise OSError(f"Could not delete {self}")


class _Reader(io.RawIOBase):
    def __init__(self, client: HadoopClient, stream: Any, size: int) -> None:
        self._client, self._stream, self._size, self._position = client, stream, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readall(self) -> bytes:
        return self.read(max(0, self._size - self._position)) or b""

    def readinto(self, buffer: Any) -> int:
        length = max(0, min(len(buffer), self._size - self._position))
        if length:
            with translated_errors():
                self._client.download(self._stream, self._position, memoryview(buffer)[:length])
        self._position += length
        return length

    def close(self) -> None:
        if not self.closed:
            super().close()
            with translated_errors():
                self._stream.close()
