"""The benchmark's input, its working folder and the results so far."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from addcomp_spark import open_run
from benchmarks.measure import Measurement, measure

ADDCOMP = (sys.executable, "-m", "addcomp_spark")
_RESULTS = "results.json"


@dataclass(frozen=True)
class Bench:
    corpus: list[str]
    work: Path
    min_count: int
    cores: int
    glove: Path | None
    peer_limit: float | None
    # What has been timed since the benchmark started, in order.
    timed: list[tuple[str, Measurement]] = field(default_factory=list)

    def claim(self) -> None:
        """Cases clear their own folders, so the working folder must be ours."""
        self.work.mkdir(parents=True, exist_ok=True)
        settings = {"corpus": self.corpus, "min_count": self.min_count, "cores": self.cores}
        if not any(self.work.iterdir()):
            self.record("settings", settings)
        elif not (self.work / _RESULTS).exists() or self.results()["settings"] != settings:
            raise SystemExit(f"{self.work} holds something else, or other settings. Name a new folder.")

    def results(self) -> dict[str, Any]:
        file = self.work / _RESULTS
        return json.loads(file.read_text()) if file.exists() else {}

    def record(self, name: str, figures: dict[str, Any]) -> None:
        (self.work / _RESULTS).write_text(json.dumps(self.results() | {name: figures}, indent=1))

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        return self.work / name

    def text(self) -> Path:
        """The corpus as tokenised text. Making it also leaves the counter's kernels compiled."""
        if not (file := self.work / "tokens.txt").exists():
            run = self.fresh("tokens")
            self.untimed("count", *self.corpus, "--out", run, "--min-count", self.min_count)
            self.untimed("tokens", run, "--to", file)
        return file

    def head(self, millions: float) -> Path:
        """The first lines of ``text``, up to so many million tokens."""
        if not (file := self.work / f"tokens-{millions:g}M.txt").exists():
            left = millions * 1e6
            with self.text().open("rb") as whole, (self.work / "head").open("wb") as part:
                while left > 0 and (line := whole.readline()):
                    part.write(line)
                    left -= len(line.split())
            (self.work / "head").rename(file)
        return file

    def untimed(self, *arguments: object) -> None:
        command = [*ADDCOMP, *map(str, arguments), "--quiet", f"--master=local[{self.cores}]"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def time(self, name: str, *command: object, limit: float | None = None) -> None:
        print(f"Timing {name} ...", file=sys.stderr, flush=True)
        self.timed.append((name, measure(list(map(str, command)), self.work / f"{name}.log", limit)))
        runs = sorted((run for own, run in self.timed if own == name), key=lambda run: run.wall)
        self.record(name, asdict(runs[len(runs) // 2]) | {"walls": [run.wall for run in runs]})

    def longest_of(self, case: Callable[[Bench], None]) -> float:
        """Run the case, and return the seconds of its longest command."""
        before = len(self.timed)
        case(self)
        return max((run.wall for _, run in self.timed[before:]), default=0)

    def addcomp(self, name: str, command: str, *arguments: object) -> None:
        self.time(name, *ADDCOMP, command, f"--master=local[{self.cores}]", *arguments)

    def count(self, name: str, *arguments: object, command: str = "count") -> Path:
        """Time a count, or the whole job, into a new run, and keep its sizes."""
        self.addcomp(name, command, "--out", run := self.fresh(name), *arguments)
        info = open_run(run).info()
        sizes = {
            "tokens": info["corpus"]["tokens"],
            "words": info["words"],
            "bigrams": sum(kind["targets"] for kind in info["kinds"] if kind["kind"] == "unordered"),
            "cells": sum(kind["cells"] for kind in info["kinds"]),
            "bytes": sum(stage["bytes"] for stage in info["stages"] if stage["stage"].startswith("counts/")),
        }
        self.record(name, self.results()[name] | sizes)
        return run

    def tokenised(self) -> tuple[object, ...]:
        return self.text(), "--format", "tokens", "--min-count", self.min_count
