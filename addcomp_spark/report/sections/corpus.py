"""What was read and counted."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from addcomp_spark.report.content import Listing, Section, Table, filled
from addcomp_spark.storage import layout
from addcomp_spark.storage.overview import overview
from addcomp_spark.storage.store import RunStore

_SKIPPED_SHOWN = 20
_MAX_WORDS = 50_000


def describe(store: RunStore) -> str:
    info = overview(store)
    return (
        f"{info['corpus']['tokens']:,} tokens in {info['corpus']['sentences']:,} sentences. "
        f"{info['words']:,} words occur {info['settings']['min_count']:,} times or more."
    )


def words_section(store: RunStore) -> Section:
    lexicon = store.table(layout.LEXICON)
    rows = lexicon.select(["word", "count"])[:_MAX_WORDS].to_pylist()
    columns = [("word", "word", ""), ("count", "count", ",")]
    listing = Listing("", columns, rows, name="words", more=len(lexicon) - len(rows))
    return Section("words", "Words", "The words of the lexicon, the commonest first.", [listing])


def section(store: RunStore) -> Section:
    info = overview(store)
    findings = []
    if not any(kind["targets"] for kind in info["kinds"] if "ordered" in kind["kind"]):
        findings.append("The run has no bigrams: none is frequent enough, or their kinds were not counted.")
    tables = [kinds_table(info), settings_table(info), _without_folders(skipped_table(info))]
    introduction = (
        "What was counted, and how. A target is a word or a pair whose contexts were counted, and a listed "
        "one was asked for by name. A cell is the count of one context of one target."
    )
    return Section("corpus", "Corpus", introduction, filled(*tables), findings)


def kinds_table(info: dict[str, Any]) -> Table:
    columns = [("kind", "kind", ""), *((key, key, ",") for key in ("targets", "listed", "cells"))]
    return Table("Counts", columns, info["kinds"])


def settings_table(info: dict[str, Any]) -> Table:
    rows = [{"setting": key.replace("_", "-"), "value": value} for key, value in info["settings"].items()]
    formats = ", ".join(f"{name} ({files:,})" for name, files in (info["corpus"]["formats"] or {}).items())
    rows.append({"setting": "formats read", "value": formats or None})
    return Table("Settings", [("setting", "setting", ""), ("value", "value", "")], rows)


def skipped_table(info: dict[str, Any]) -> Table:
    rows = [{"file": file, "reason": reason} for file, reason in info["skipped"].items()]
    note = "`addcomp info RUN --json` lists them all." * (len(rows) > _SKIPPED_SHOWN)
    columns = [("file", "file", ""), ("reason", "reason", "")]
    return Table(f"Skipped: {len(rows):,}", columns, rows[:_SKIPPED_SHOWN], note)


def _without_folders(skipped: Table) -> Table:
    """A page is for sharing, so it does not tell where the corpus is kept."""
    return replace(skipped, rows=[{**row, "file": PurePosixPath(row["file"]).name} for row in skipped.rows])
