"""An array in a temporary file, for a matrix that outgrows the memory."""

import tempfile
import threading
import weakref

import numpy as np


class FileArray:
    """It is written and read by slices. A mapped file would come to be resident, and be rewritten often."""

    def __init__(self, dtype: type) -> None:
        self._dtype: np.dtype = np.dtype(dtype)
        self._file = tempfile.TemporaryFile(prefix="addcomp-")  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def write(self, start: int, values: np.ndarray) -> None:
        with self._lock:
            self._file.seek(start * self._dtype.itemsize)
            self._file.write(values.data)

    def __getitem__(self, span: slice) -> np.ndarray:
        values = np.empty(span.stop - span.start, self._dtype)
        with self._lock:
            self._file.seek(span.start * self._dtype.itemsize)
            self._file.readinto(values.data)
        return values
