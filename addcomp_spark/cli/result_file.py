"""--json-to: a command's result or its error in a file, for a scheduler that cannot see its output."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from addcomp_spark.errors import InputError
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.stage import as_json


@contextmanager
def result_file(args: argparse.Namespace) -> Iterator[None]:
    """Writes what the block sets as ``args.result``. A killed command leaves no file, and not an old one."""
    args.result = None
    if args.json_to is None:
        yield
        return
    file = locate(args.json_to)
    if (entry := file.stat()) and entry.is_folder:
        raise InputError(f"--json-to takes a file, and {file} is a folder.")
    file.delete()
    try:
        yield
    except Exception as error:
        with suppress(Exception):  # The first error is the one to report.
            _write(file, {"error": str(error) or type(error).__name__})
        raise
    _write(file, args.result)


def _write(file: Location, result: Any) -> None:
    file.parent.make_folder()
    file.write_bytes(f"{json.dumps(as_json(result), indent=1)}\n".encode())
