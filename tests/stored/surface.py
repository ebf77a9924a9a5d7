"""All that a program can rely on, as facts about each function, command, answer and table.

`python -m tests.stored.surface > tests/stored/surface-VERSION.txt` records a release's.
"""

import argparse
import inspect
import io
import re
import tempfile
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path

import pyarrow.parquet as pq

import addcomp_spark
from addcomp_spark.cli.main import COMMANDS, main
from addcomp_spark.corpus.options import CorpusOptions
from tests.stored import tour

# The keys below these are data, such as the names of files.
_DATA = {"skipped", "formats", "statuses"}


def python_facts():
    # The fields of CorpusOptions are the keywords behind ``**reading``.
    yield "python **reading", [f"{p.name}={p.default!r}" for p in _parameters(CorpusOptions)]
    for name in addcomp_spark.__all__:
        public = getattr(addcomp_spark, name)
        if not inspect.isclass(public):
            yield f"python {name}", _arguments(public)
            continue
        yield (
            f"python class {name}",
            [base.__name__ for base in public.__mro__ if base.__module__ == "builtins"],
        )
        for key, method in inspect.getmembers(public, inspect.isfunction):
            if not key.startswith("_") or key.endswith("__"):
                yield f"python {name}.{key}", _arguments(method)


def _parameters(function):
    return [p for p in inspect.signature(function).parameters.values() if p.name != "self"]


def _arguments(function):
    """Each argument with its default, and each that can be given by position with its place."""
    facts = []
    for place, parameter in enumerate(_parameters(function)):
        facts.append(str(parameter.replace(annotation=parameter.empty)))
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            facts.append(f"{place}:{parameter.name}")
    return facts


def command_facts():
    for command in COMMANDS:
        with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
            main([command, "--help"])
        facts = re.findall(r"^  (--[\w-]+)", printed.getvalue(), re.MULTILINE)
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"addcomp_spark.cli.{command.replace('-', '_')}").add_arguments(parser)
        for action in parser._actions:
            name = action.option_strings[-1] if action.option_strings else action.metavar or action.dest
            facts += [name, *(f"{name}:{choice}" for choice in action.choices or ())]
            if action.default:
                facts.append(f"{name}={action.default}")
        yield f"addcomp {command}", facts


def answer_facts(folder, answers):
    run, vectors = addcomp_spark.open_run(folder / "run"), addcomp_spark.open_embedding(folder / "run")
    for command, answer in answers.items():
        yield f"keys of {command}", list(_keys(answer))
    yield "keys of Run.bias", list(run.bias("white house", transform="sqrt"))
    yield "keys of PhraseVectors.similar", list(_keys(vectors.similar("king")))
    yield "columns of Run.contexts", run.contexts("king").column_names
    yield "columns of rank_phrases", addcomp_spark.rank_phrases(run).column_names


def _keys(answer, within=""):
    if isinstance(answer, list):
        for item in answer:
            yield from _keys(item, within)
    elif isinstance(answer, dict):
        for key, value in answer.items():
            yield within + key
            if key not in _DATA:
                yield from _keys(value, f"{within}{key}.")


def table_facts(folder):
    for file in sorted(folder.rglob("*.parquet")):
        path = file.relative_to(folder)
        table = path.parent if path.parts[0] == "run" else path
        name = re.sub(r"[^/]*[0-9a-f]{8}[^/]*|(?<==)[^/]+", "*", table.as_posix())
        if not name.startswith("run/halves"):  # Private.
            yield f"columns of {name}", [f"{column.name}:{column.type}" for column in pq.read_schema(file)]


def lines(facts):
    """A line for each subject, with its facts after an arrow."""
    merged = {}
    for subject, found in facts:
        merged.setdefault(subject, {}).update(dict.fromkeys(fact.replace(" ", "") for fact in found))
    return [f"{subject} -> {' '.join(found)}" for subject, found in merged.items()]


def statements(lines):
    """Every (subject, fact) of such lines."""
    split = (line.partition(" ->") for line in lines)
    return {(subject, fact) for subject, _, facts in split for fact in ["exists", *facts.split()]}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        tour.write_inputs(folder := Path(name))
        answers = tour.answers(folder, tour.MAKING + tour.ASKING)
        facts = [*python_facts(), *command_facts(), *answer_facts(folder, answers), *table_facts(folder)]
    print(*lines(facts), sep="\n")
