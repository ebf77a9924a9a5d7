"""Finding the paper's three data sets in a folder."""

import re
from dataclasses import dataclass

from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.datasets import Dataset, read_dataset
from addcomp_spark.evaluation.evaluate import named_files
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.location import Location

PHRASES = "Mitchell-Lapata"
ANALOGIES = ("Google", "MSR")
# What a file's name holds, which covers the names that the sets were published under.
_NAMES = {
    PHRASES: ("mitchell", "phrase_similarities"),
    "Google": ("google", "questions-words"),
    "MSR": ("msr", "word_relationship"),
}


@dataclass(frozen=True)
class DatasetFile:
    file: Location
    dataset: Dataset


def find_datasets(folder: PathLike | None, spark: Session) -> dict[str, DatasetFile]:
    if folder is None:
        return {}
    location = locate(folder, spark)
    if not ((entry := location.stat()) and entry.is_folder):
        raise InputError(f"{location} is not a folder. --datasets takes the folder that holds the data sets.")
    files = named_files(location, spark)
    found = {name: match for name in _NAMES if (match := _find(name, files))}
    if not found:
        raise InputError(f"{location} holds none of the paper's data sets. {remedy(*_NAMES)}")
    return found


def remedy(*names: str) -> str:
    hints = "; ".join(f"{' or '.join(map(repr, _NAMES[name]))} for {name}" for name in names)
    return f"Give --datasets a folder in which a file's name holds {hints}."


def _find(name: str, files: list[Location]) -> DatasetFile | None:
    task = "phrase similarity" if name == PHRASES else "analogy"
    named = [file for file in files if re.search("|".join(_NAMES[name]), file.name.lower())]
    # Google published analogies of phrases too.
    named = [file for file in named if name == PHRASES or "phrase" not in file.name.lower()]
    if len(named) > 1:
        raise InputError(
            f"Both {named[0]} and {named[1]} look like the {name} data set. Keep only one there."
        )
    if not named:
        return None
    dataset = read_dataset(named[0])
    if dataset.task != task:
        raise InputError(f"{named[0]} is named like the {name} data set, but is not a set for {task}.")
    return DatasetFile(named[0], dataset)
