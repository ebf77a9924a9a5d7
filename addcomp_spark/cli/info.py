"""Show a run's settings, its sizes, what was skipped and the state of each stage."""

import argparse
from typing import Any

from addcomp_spark.cli.output import cell, emit, print_table, say, show_tables
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.report.sections.corpus import kinds_table, settings_table, skipped_table
from addcomp_spark.storage.overview import overview
from addcomp_spark.storage.store import RunStore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("--verify", action="store_true", help="read every file, and fail if one is damaged")


def run(args: argparse.Namespace) -> None:
    info = overview(RunStore.open(args.run), verify=args.verify)
    emit(args, info, _show)
    if args.verify and info["faults"]:
        files = some_of([f"{fault['file']} is {fault['fault']}" for fault in info["faults"]], "; ")
        raise InputError(f"In {info['run']}, {files}.")


def show_sizes(info: dict[str, Any]) -> None:
    sizes = {**info["corpus"], "words": info["words"]}
    named = [
        f"{key}: {sizes[key]:,}"
        for key in ("files", "documents", "sentences", "tokens", "words")
        if sizes[key]
    ]
    say(", ".join([*named, f"min-count: {cell(info['settings'].get('min_count'))}"]) + "\n")
    show_tables(kinds_table(info))


def _show(info: dict[str, Any]) -> None:
    say(f"{info['run']} (format {info['format_version']})", style="bold")
    show_sizes(info)
    show_tables(settings_table(info), skipped_table(info))
    for gap in info["lacks"]:
        say(f"{gap}\n")
    stages = [{**stage, "mb": stage["bytes"] and stage["bytes"] / 1e6} for stage in info["stages"]]
    columns = [
        ("stage", "stage", ""),
        ("state", "state", ""),
        ("seconds", "seconds", ",.1f"),
        ("MB", "mb", ",.1f"),
    ]
    print_table(stages, columns)
    if info["faults"]:
        print_table(info["faults"], [("file", "file", ""), ("fault", "fault", ""), ("stage", "stage", "")])
        say("To repair a stage, delete its damaged files and repeat the command that made it.")
    elif verified := info["verified"]:
        _show_verified(verified["files"], verified["without_checksum"])


def _show_verified(files: int, without_checksum: int) -> None:
    if without_checksum < files:
        say(f"{files - without_checksum:,} files match their checksums.")
    if without_checksum:
        say(f"{without_checksum:,} files have no checksum. Only their form was checked.")
