"""Deciding which stages have to be built, and whether what is built repairs or replaces an older result."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext

from addcomp_spark import machine, progress
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.errors import InputError
from addcomp_spark.storage.checksums import checksums
from addcomp_spark.storage.contents import RunContents
from addcomp_spark.storage.faults import Effort, files_below, find_faults
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.stage import Record, Stage, Stats, as_json, describe_differences
from addcomp_spark.storage.writer import Writer

BuildSeveral = Callable[[dict[str, Location]], Sequence[Stats]]


def title_of(stages: Sequence[Stage]) -> str:
    return "; ".join(dict.fromkeys(stage.title for stage in stages if not stage.is_quiet))


def is_current(run: RunContents, stage: Stage, overwrite: bool, engine: SparkEngine) -> bool:
    if not run.has(stage.name):
        return False
    if (differences := stage.differences(run.record(stage.name))) and not overwrite:
        remedy = f"{stage.hint} {_overwrite_remedy(run, stage)}".lstrip()
        raise InputError(f"{run.root} already holds {stage.name}, made differently: {differences}. {remedy}")
    return _is_recorded(run, stage) and not _faults(run, stage, Effort.QUICK, engine)


def outdated(run: RunContents, stages: Sequence[Stage], overwrite: bool, engine: SparkEngine) -> list[Stage]:
    """Those that are absent, made differently or damaged, and those that replacing them will clear."""
    found: list[Stage] = []
    replaced: set[str] = set()
    for stage in stages:
        loses_a_need = bool(replaced.intersection(stage.needs))
        if not is_current(run, stage, overwrite, engine) or loses_a_need:
            found.append(stage)
        if loses_a_need or not _is_recorded(run, stage):
            replaced.add(stage.name)
    return found


def build_stages(
    writer: Writer, stages: Sequence[Stage], build: BuildSeveral, overwrite: bool, engine: SparkEngine
) -> None:
    run, names = RunContents(writer.root, writer.manifest), [stage.name for stage in stages]
    for need in (need for stage in stages for need in stage.needs if need not in names):
        run.require(need, "Another command has cleared it; run that stage again.")
    faults = {s.name: _faults(run, s, Effort.FULL, engine) for s in stages if _is_recorded(run, s)}
    for name, found in faults.items():
        for path, fault in list(found.items())[:1]:
            progress.log.warning("%s is %s, so %s is made again", run.root / path, fault, name)
    title, started = title_of(stages), time.monotonic()
    with progress.step(title) if title else nullcontext(), writer.building(stages) as folders:
        results = build(folders)
        machine.release_memory()
        seconds = round((time.monotonic() - started) / len(stages), 1)
        for stage, stats in zip(stages, results, strict=True):
            built = folders[stage.name]
            record = _record(stage, built, stats, seconds, engine)
            if _is_recorded(run, stage) and _repairs(run, stage, record, overwrite):
                same = run.record(stage.name).files.items() & record.files.items()
                writer.patch(stage, record, built, {path for path, _ in same} - faults[stage.name].keys())
            else:
                writer.commit(stage, record, built)


def _is_recorded(run: RunContents, stage: Stage) -> bool:
    return run.has(stage.name) and stage.is_recorded_as(run.record(stage.name))


def _faults(run: RunContents, stage: Stage, effort: Effort, engine: SparkEngine) -> dict[str, str]:
    return find_faults(run.stored().only(run.record(stage.name).files), effort, engine)


def _record(stage: Stage, built: Location, stats: Stats, seconds: float, engine: SparkEngine) -> Record:
    # Hidden files are the file system's own, such as the checksums that Hadoop keeps on a local disk.
    found = {path: entry for path, entry in files_below(built).items() if "/." not in f"/{path}"}
    paths = [path if stage.adds_files else f"{stage.name}/{path}" for path in found]
    files = dict(zip(paths, checksums(list(found.values()), engine), strict=True))
    owned = paths if stage.adds_files else [stage.name]
    return Record(
        as_json(dict(stage.settings)), list(stage.needs), owned, as_json(stats), seconds, dict(files)
    )


def _repairs(run: RunContents, stage: Stage, record: Record, overwrite: bool) -> bool:
    """Whether the stages that were made from the old result hold for the new one."""
    old, new = ({key: s.get(key) for key in stage.invariants} for s in (run.stats(stage.name), record.stats))
    if old != new and not overwrite and run.manifest.with_dependents(stage.name)[1:]:
        raise InputError(
            f"{run.root / stage.name} is damaged, and making it again gives another result: "
            f"{describe_differences(old, new)}. Restore it from a backup if you can. "
            + _overwrite_remedy(run, stage)
        )
    return old == new


def _overwrite_remedy(run: RunContents, stage: Stage) -> str:
    dependents = run.manifest.with_dependents(stage.name)[1:]
    cleared = ", ".join(dict.fromkeys(name.partition("/")[0] for name in dependents))
    return "Pass --overwrite to replace it" + (
        f" and clear what depends on it ({cleared})." if cleared else "."
    )
