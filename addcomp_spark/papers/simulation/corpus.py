"""Writing a synthetic corpus on Spark."""

from __future__ import annotations

from typing import Any

import numpy as np

from addcomp_spark import progress
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.session import get_session
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError, require_at_least
from addcomp_spark.papers.simulation.language import write_text
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.location import Location

# A file's size and seed follow from its number alone, so the text does not depend on the cores.
FILE_TOKENS = 5_000_000


def simulate_corpus(out: PathLike, *, tokens: int, seed: int = 0, spark: Session = None) -> dict[str, Any]:
    """Fill a new or empty folder with exactly this many tokens of a made-up language, in format `tokens`.

    The seed picks the text. The language is always the same.
    """
    require_at_least("--tokens", tokens, 1)
    require_at_least("--seed", seed, 0)
    folder, tokens = locate(out, spark), int(tokens)
    if (entry := folder.stat()) and (not entry.is_folder or folder.children()):
        raise InputError(f"{folder} is not an empty folder, so it is left alone. Name a new one.")
    sizes = [min(FILE_TOKENS, tokens - first) for first in range(0, tokens, FILE_TOKENS)]
    engine = SparkEngine(get_session(spark))
    with progress.step("Writing the corpus"):
        written = _write_files(engine, folder, sizes, seed)
    return {"folder": str(folder), "tokens": tokens, "files": len(sizes), "bytes": written}


def _write_files(engine: Engine, folder: Location, sizes: list[int], seed: int) -> int:
    """The files appear only when all are whole. They wait inside the folder, which may be a mount point."""
    work = folder / "_work"
    files = TaskFolder(work / "files")

    def write(item: tuple[int, int]) -> tuple[str, int]:
        number, tokens = item
        text, file = write_text(tokens, np.random.default_rng([seed, number])), files.new_file()
        file.write_bytes(text)
        return file.name, len(text)

    try:
        drafts, lengths = zip(*engine.map(list(enumerate(sizes)), write), strict=True)
        names = [f"part-{number:05}.txt" for number in range(len(sizes))]
        files.commit(zip(drafts, names, strict=True))
        for name in names:
            (files.folder / name).move_to(folder / name)
    finally:
        work.delete()
    return sum(lengths)
