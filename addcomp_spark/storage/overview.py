"""What a run holds, for ``addcomp info`` and the report."""

from typing import Any

from addcomp_spark.storage import layout
from addcomp_spark.storage.faults import Effort, entries_of, find_faults, manifest_faults
from addcomp_spark.storage.location import Entry
from addcomp_spark.storage.store import RunStore


def overview(store: RunStore, *, verify: bool = False) -> dict[str, Any]:
    """Missing files and wrong sizes are always noticed. ``verify`` reads every file too."""
    manifest, run = store.manifest, store.stored()
    listed = entries_of(run)
    faults = find_faults(run, Effort.FULL if verify else Effort.SIZES, store.engine, listed)
    stages = [_stage(store, name, listed, faults) for name in manifest.stages]
    if manifest.started and not store.has(manifest.started):
        stages.append({"stage": manifest.started, "state": "unfinished", "seconds": None, "bytes": None})
    corpus = store.stats(layout.TOKENS) if store.has(layout.TOKENS) else {}
    if store.has(layout.DOCUMENTS):  # The tokens' own figure counts sections.
        corpus = corpus | {"documents": store.stats(layout.DOCUMENTS)["documents"]}
    owners = {path: name for name, record in manifest.stages.items() for path in record.files}
    faults = manifest_faults(store.root, manifest) | faults
    unchecked = sum(checksum is None for checksum in manifest.checksums().values())
    return {
        "run": str(store.root),
        "format_version": manifest.format_version,
        "settings": layout.run_settings({name: store.settings(name) for name in manifest.stages}),
        "corpus": {key: corpus.get(key) for key in ("files", "formats", "documents", "sentences", "tokens")},
        "skipped": corpus.get("skipped", {}),
        "lacks": corpus.get("lacks", []),
        "words": store.stats(layout.LEXICON)["words"] if store.has(layout.LEXICON) else None,
        "kinds": [_kind(store, name.partition("=")[2]) for name in store.stages(layout.COUNTS)],
        "stages": stages,
        "faults": [{"file": path, "fault": why, "stage": owners.get(path)} for path, why in faults.items()],
        "verified": {"files": len(run.checksums), "without_checksum": unchecked} if verify else None,
    }


def _stage(store: RunStore, name: str, listed: dict[str, Entry], faults: dict[str, str]) -> dict[str, Any]:
    record = store.record(name)
    return {
        "stage": name,
        "state": "damaged" if any(path in faults for path in record.files) else "complete",
        "seconds": record.seconds,
        "bytes": sum(listed[path].size for path in record.files if path in listed),
    }


def _kind(store: RunStore, kind: str) -> dict[str, Any]:
    listed = [store.stats(name) for name in store.stages(f"{layout.LISTED}/kind={kind}")]
    return {
        "kind": kind,
        "targets": store.stats(layout.targets(kind))["targets"],
        "listed": sum(stats["targets"] for stats in listed),
        "cells": store.stats(layout.counts(kind))["cells"] + sum(stats["cells"] for stats in listed),
    }
