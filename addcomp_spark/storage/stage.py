"""A stage: what is asked for, and the record of one that is complete."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from addcomp_spark.errors import some_of

if TYPE_CHECKING:  # The command line imports this module before it may import NumPy.
    import pyarrow as pa

    from addcomp_spark.storage.checksums import Checksum

Stats = dict[str, Any]


@dataclass(frozen=True)
class Stage:
    """What is to be built. It is rebuilt without asking if ``needs`` has changed or a file is damaged."""

    name: str
    title: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    needs: Sequence[str] = ()
    # Instead of becoming the folder ``name``, the built folder mirrors the run and adds its files to it.
    adds_files: bool = False
    # Too quick to deserve a line of progress.
    is_quiet: bool = False
    # The statistics that a repair must reproduce, because the stages that it keeps rely on them.
    invariants: Sequence[str] = ()
    # Files outside any stage, such as the report, that are untrue once this one is replaced.
    outdates: Sequence[str] = ()
    # A remedy other than overwriting, for a run that holds the stage with other settings.
    hint: str = ""

    def differences(self, record: Record) -> str:
        """How the settings differ from the recorded ones, in words. Empty if they do not."""
        return describe_differences(record.settings, as_json(dict(self.settings)))

    def is_recorded_as(self, record: Record) -> bool:
        return not self.differences(record) and record.needs == list(self.needs)


class Output(NamedTuple):
    """What a stage of small tables holds. Each is named for its folder, and "" is the stage's own."""

    tables: Mapping[str, pa.Table]
    stats: Stats


@dataclass(frozen=True)
class Record:
    settings: dict[str, Any]
    needs: list[str]
    # What is removed with the stage: its folder, or the files that it has added to others' folders.
    paths: list[str]
    stats: Stats
    seconds: float
    # By their paths in the run. Those that format 1 wrote have no checksum.
    files: dict[str, Checksum | None]


def as_json(value: Any) -> Any:
    """As it will read back: tuples and arrays as lists, dates as text, NaN and infinities as null."""
    text = json.dumps(value, default=lambda other: other.tolist() if hasattr(other, "tolist") else str(other))
    return json.loads(text, parse_constant=lambda _: None)


def digest(value: Any) -> str:
    """What stands for a long value in a stage's settings or name. Stored runs rely on it never changing."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def describe_differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    return some_of(list(_differences(old, new)), "; ")


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for key in dict.fromkeys([*old, *new]):
        name = f"{within} {key}" if within else key.replace("_", "-")
        if old.get(key) == new.get(key):  # A setting that is absent is the same as one that is unset.
            continue
        if key not in old:
            yield f"{name} is new"
        elif key not in new:
            yield f"{name} is gone"
        elif isinstance(old[key], dict) and isinstance(new[key], dict):
            yield from _differences(old[key], new[key], name)
        else:
            yield f"{name} was {old[key]} and is now {new[key]}"
