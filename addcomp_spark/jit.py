"""Numba, set up the same way for every kernel."""

import os
import tempfile
from collections.abc import Callable
from typing import Any, TypeVar

import numba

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
    options["no_cfunc_wrapper"] = True  # No kernel is passed as a value, and so each compiles sooner.
    try:
        cached = numba.njit(cache=True, **options)(function)
        # For a zipped package, Numba would not try its folder until the first call.
        os.makedirs(cached.stats.cache_path, exist_ok=True)
        tempfile.TemporaryFile(dir=cached.stats.cache_path).close()
    except (RuntimeError, OSError):  # An executor may have nowhere to write the cache.
        return numba.njit(**options)(function)
    return cached
