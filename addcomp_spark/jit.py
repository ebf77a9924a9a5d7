"""Numba, set up the same way for every kernel."""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Any, TypeVar

import numba
import xxhash

from addcomp_spark import __version__

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keeping IEEE arithmetic. Kernels release the GIL, so threads can share them."""
    return _compile(function, fastmath=False)


def fast_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered, and so vectorised."""
    return _compile(function, fastmath=True)


def _compile(function: Function, *, fastmath: bool) -> Any:
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    options: dict[str, Any] = {"nogil": True, "fastmath": fastmath, "error_model": "numpy"}
    # Numba names a cache after the function, and renews it only if the function's own file changes.
    function.__qualname__ += f"_{_code_digest()}"
    options["no_cfunc_wrapper"] = True  # No kernel is passed as a value, and so each compiles sooner.
    try:
        cached = numba.njit(cache=True, **options)(function)
        # For a zipped package, Numba would not try its folder until the first call.
        os.makedirs(cached.stats.cache_path, exist_ok=True)
        tempfile.TemporaryFile(dir=cached.stats.cache_path).close()
    except (RuntimeError, OSError):  # An executor may have nowhere to write the cache.
        return numba.njit(**options)(function)
    return cached


@cache
def _code_digest() -> str:
    """Of the release and of every file with kernels, since a kernel holds a copy of those that it calls."""
    sources = sorted(_kernel_sources(resources.files("addcomp_spark")))
    return xxhash.xxh32_hexdigest(b"".join([__version__.encode(), *sources]))


def _kernel_sources(entry: Traversable) -> list[bytes]:
    if entry.is_dir() and entry.name != "__pycache__":
        return [source for inner in entry.iterdir() for source in _kernel_sources(inner)]
    source = entry.read_bytes() if entry.name.endswith(".py") else b""
    return [source] if b"addcomp_spark.jit" in source else []
