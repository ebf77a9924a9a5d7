"""Standard error under ``spark-submit``, which would otherwise merge it into standard output."""

import io
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

from addcomp_spark.engine.masters import is_submitted


class _JvmStderr(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        from pyspark.java_gateway import launch_gateway

        self._stream = launch_gateway().jvm.java.lang.System.err  # It connects to the JVM that is there.

    def write(self, text: str) -> int:
        self._stream.write(bytearray(text.encode(errors="replace")))
        return len(text)


@contextmanager
def separate_stderr() -> Iterator[None]:
    if not is_submitted():
        yield
        return
    with redirect_stderr(_JvmStderr()):
        try:
            yield
        except Exception:  # Python would print it after the block.
            traceback.print_exc()
            raise SystemExit(1) from None
