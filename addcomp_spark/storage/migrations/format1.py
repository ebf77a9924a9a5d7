"""The files of each stage of format 1, whose manifest named only their folders.

They follow from the record, so a file that is lost is missed. This describes a release, and never changes.
"""

from typing import Any

_PART, _SPACE = "part-00000.parquet", "_space.npz"
_DIAGNOSTICS = {
    "zipf": ["ranks"],
    "independence": ["histogram"],
    "tails": ["examples", "fits", "ranked"],
    "chi-square": ["contexts"],
    "norms": ["by_lambda"],
    "sizes": ["by_size"],
}


def files_of(name: str, record: dict[str, Any]) -> list[str]:
    if record["paths"] != [name]:
        return record["paths"]
    return [f"{name}/{file}" for file in _files(name, record["stats"])]


def _files(name: str, stats: dict[str, Any]) -> list[str]:
    match name.split("/"):
        case ["tokens"]:
            return list(stats["blocks"])
        case ["counts", _]:
            return [part["file"] for part in stats["parts"]]
        case ["halves", *_]:
            return [f"{quarter}/{part['file']}" for quarter, parts in stats.items() for part in parts]
        case ["bias", *_]:
            return [_SPACE, _PART]
        case ["explanations", "sets", _]:
            return [*(f"counts/{part['file']}" for part in stats["parts"]), f"sets/{_PART}"]
        case ["explanations", "embeddings", *_]:
            return [_SPACE]
        case ["explanations" | "embeddings", *_]:
            tables = stats["tables"]
        case ["phrases", *_]:
            tables = ["bound", "held_out", "noise", "ranking"]
        case ["simulations", _]:
            tables = [table for table, rows in stats.items() if rows]
        case ["diagnostics", check] if check in _DIAGNOSTICS:
            tables = _DIAGNOSTICS[check]
        case _:
            return [_PART]
    return [f"{table}/{_PART}" for table in sorted(tables)]
