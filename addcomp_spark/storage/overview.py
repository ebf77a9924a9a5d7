"""What a run holds, for ``addcomp info`` and the report."""

from typing import Any

from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore


def overview(store: RunStore) -> dict[str, Any]:
    manifest = store.manifest

    def stats(name: str) -> dict[str, Any]:
        return manifest.stages[name].stats if store.has(name) else {}

    corpus = stats(layout.TOKENS)
    stages = [
        {"stage": name, "state": "complete", "seconds": record.seconds, "bytes": _bytes(store, record.paths)}
        for name, record in manifest.stages.items()
    ]
    if manifest.started and not store.has(manifest.started):
        stages.append({"stage": manifest.started, "state": "unfinished", "seconds": None, "bytes": None})
    return {
        "run": str(store.root),
        "format_version": manifest.format_version,
        "settings": layout.run_settings({name: store.settings(name) for name in manifest.stages}),
        "corpus": {key: corpus.get(key) for key in ("files", "formats", "documents", "sentences", "tokens")},
        "skipped": corpus.get("skipped", {}),
        "words": stats(layout.LEXICON).get("words"),
        "kinds": [_kind(store, name.partition("=")[2]) for name in store.stages(layout.COUNTS)],
        "stages": stages,
    }


def _kind(store: RunStore, kind: str) -> dict[str, Any]:
    stages = store.manifest.stages
    listed = [stages[name].stats for name in store.stages(f"{layout.LISTED}/kind={kind}")]
    return {
        "kind": kind,
        "targets": stages[layout.targets(kind)].stats["targets"],
        "listed": sum(stats["targets"] for stats in listed),
        "cells": stages[layout.counts(kind)].stats["cells"] + sum(stats["cells"] for stats in listed),
    }


def _bytes(store: RunStore, paths: list[str]) -> int:
    entries = filter(None, ((store.root / path).stat() for path in paths))
    return sum(
        file.size for entry in entries for file in (entry.location.files() if entry.is_folder else [entry])
    )
