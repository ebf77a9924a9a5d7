"""In a checkout, this copies the light part of the package to addcomp_model/. An sdist holds that copy."""

import shutil
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent
SOURCE, COPY = HERE.parent / "addcomp_spark", HERE / "addcomp_model"

if (SOURCE / "model").is_dir() and not (HERE / "PKG-INFO").exists():
    for stale in (COPY, HERE / "build"):
        shutil.rmtree(stale, ignore_errors=True)
    for package in ("text", "model"):
        shutil.copytree(SOURCE / package, COPY / package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in ("__init__.py", "errors.py", "loading.py"):
        shutil.copy(SOURCE / module, COPY)

setup()
