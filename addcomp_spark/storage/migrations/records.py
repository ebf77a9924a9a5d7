"""Bringing the records of an older manifest up to today's format."""

from dataclasses import replace

import pyarrow.compute as pc
import xxhash

from addcomp_spark.progress import log
from addcomp_spark.storage import layout
from addcomp_spark.storage.contents import RunContents
from addcomp_spark.storage.migrations import format1
from addcomp_spark.storage.stage import Record, Stats, digest

_NO_TEXT = (
    "This run was stored without its text. So sentences are shown as their normalised words, with no source, "
    "and terms may cross punctuation. Count the corpus into a new folder to have all of that."
)


def migrate(run: RunContents) -> None:
    """A manifest of format 2 may hold stages that format 1 wrote."""
    stages, version = run.manifest.stages, run.manifest.format_version
    if version == 1:
        for name, record in stages.items():
            stages[name] = replace(record, files=dict.fromkeys(format1.files_of(name, record)))
    if version <= 2:
        if run.has(layout.TOKENS) and "rules" not in run.stats(layout.TOKENS):
            run.stats(layout.TOKENS).update(_first_token_stats(run.record(layout.TOKENS)))
        for name in run.stages(layout.EMBEDDINGS):
            run.stats(name)["space"] = xxhash.xxh3_64_hexdigest(repr(run.record(name)).encode())
        if any((typed := _corrections(run)).values()):
            stages["corrections"] = Record({}, [], [], typed, 0, {})


def _first_token_stats(record: Record) -> Stats:
    settings, stats = record.settings, record.stats
    rules = {key: settings[key] for key in ("keep_case", "lemmatize")}
    stamps = {path: stamp for path, stamp in settings["input"].items() if path not in stats["skipped"]}
    return {
        "rules": rules | {"tokenization": stats["tokenization"], "version": 1},
        "has_breaks": False,
        "has_capitals": False,
        "lacks": [_NO_TEXT],
        # With no checksum, a file is known by its name and its stamp, which starts with its size.
        "contents": {
            path: {"stamp": stamp, "size": int(stamp.partition(" ")[0].replace(",", "")), "checksum": None}
            for path, stamp in stamps.items()
            if stats["files"]
        },
    }


def _corrections(run: RunContents) -> Stats:
    """What the user typed was stored only in the tables that were computed from it."""
    pairs: dict[tuple[str, str], None] = {}
    for kind in "ordered", "unordered":
        stages = [name for name in run.stages(f"listed/kind={kind}") if _is_present(run, name)]
        if not run.files("targets", stages):
            continue
        table = run.table("targets", stages).filter(pc.field("listed"))
        for s, t in zip(table["s"].to_pylist(), table["t"].to_pylist(), strict=True):
            if kind == "ordered" or (t, s) not in pairs:
                pairs[s, t] = None
    listed = [" ".join(pair) for pair in pairs]
    return {"keep": _terms(run, "kept_terms"), "drop": _terms(run, "dropped_terms"), "list": listed}


def _terms(run: RunContents, stage: str) -> list[str]:
    """The stage's record gets today's checksum of them, so that it is not counted again."""
    if not _is_present(run, stage):
        return []
    terms = run.table(stage)["term"].to_pylist()
    run.settings(stage)["terms"] = digest(terms)
    return terms


def _is_present(run: RunContents, stage: str) -> bool:
    """A damaged list is an error when it is read. Deleting its file is the way to give it up."""
    if not run.has(stage):
        return False
    missing = [run.root / path for path in run.record(stage).files if not (run.root / path).exists()]
    if missing:
        log.warning("%s is missing. Restore it from a backup, or list its phrases again.", missing[0])
    return not missing
