"""Parsing, the options that all commands share, and exit statuses."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

from addcomp_spark import __version__, machine
from addcomp_spark.cli.config import as_flags, read_config, spark_settings
from addcomp_spark.cli.display import showing_progress
from addcomp_spark.cli.result_file import result_file
from addcomp_spark.cli.terminal import visible
from addcomp_spark.engine.session import configured, provisional
from addcomp_spark.engine.submitted import separate_stderr
from addcomp_spark.errors import InputError, ReplacedError

COMMANDS_BY_TASK = {
    "Build a run from a corpus": {
        "run": "count, find terms, measure bias, embed and write the report",
        "count": "count the contexts of words and bigrams",
        "add-phrases": "count more phrases into a finished run",
        "bias": "measure each bigram's composition bias against its bound",
        "embed": "learn short vectors for words, terms and any text",
        "info": "show a run's settings, sizes and stages",
        "report": "write one HTML page on a run, and its figures as files",
    },
    "Phrases and terms": {
        "phrases": "list the phrases that need a vector of their own, or explain one",
        "terms": "list the corpus's names, terms and idioms, or explain one",
        "glossary": "list the concepts of the corpus's field, with variants and acronyms",
        "segment": "merge those terms in any text",
    },
    "Explore the corpus": {
        "serve": "explore a run in the browser: any phrase, any document",
        "search": "rank the documents for a query, by their words and vectors",
        "examples": "show sentences that hold a word or a phrase",
        "collocates": "list the words and terms that go with a word or a phrase",
        "trend": "show how often words or phrases occur by year, or by any field",
        "compare": "list what two corpora use differently, or one more than the other",
    },
    "Use the vectors": {
        "similar": "list the words and terms nearest to any text",
        "analogy": "answer: A is to B as C is to what?",
        "evaluate": "score vectors on similarity, analogy and compositionality sets",
        "compositions": "fit learned compositions, and score them beside addition",
        "export": "write a model to ship, or vectors for other tools",
        "tokens": "write the stored corpus as tokenised text",
    },
    "Test the theory": {
        "diagnose": "test the theory's assumptions on a run's corpus",
        "explain": "split a paraphrase's or an analogy's error into its terms",
        "simulate": "draw from a Pitman-Yor process, or write a synthetic corpus",
        "reproduce": "make every figure and table of the paper from a corpus",
    },
}
COMMANDS = [command for commands in COMMANDS_BY_TASK.values() for command in commands]
# They print only once they have read everything, so they can start again if an update overtakes them.
_QUERIES = {"phrases", "terms", "examples", "collocates", "trend", "compare", "search", "similar", "analogy"}
_OBJECTS_PER_COLLECTION = 200_000
_PATH_ERRORS = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError)

Execute = Callable[[argparse.Namespace], None]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")

    def format_help(self) -> str:
        return visible(super().format_help(), sys.stdout)


def main(argv: Sequence[str] | None = None, execute: Execute | None = None) -> int:
    """A program in jobs/ gives its own ``execute``, which stands in for that of the command."""
    atexit.register(gc.freeze)  # Collecting garbage at the exit would take a tenth of a query's time.
    showed_flags, InputError.shows_flags = InputError.shows_flags, True
    try:
        with separate_stderr():
            return _exit_status(list(sys.argv[1:] if argv is None else argv), execute)
    finally:
        InputError.shows_flags = showed_flags


def _exit_status(argv: list[str], execute: Execute | None) -> int:
    try:
        with _interruptible():
            _run(argv, execute)
        sys.stdout.flush()
    except (InputError, *_PATH_ERRORS) as error:
        return _fail(error, 2)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _fail("Interrupted. The same command resumes from the last finished stage.", 1)
    except (OSError, MemoryError) as error:
        return _fail(
            f"{str(error) or 'Out of memory'}. The same command resumes from the last finished stage.", 1
        )
    return 0


@contextmanager
def _interruptible() -> Iterator[None]:
    """Py4J may fail while it cleans up after Ctrl-C, which must not hide the Ctrl-C."""
    try:
        yield
    except Exception as error:
        cause = error.__context__
        while cause and not isinstance(cause, KeyboardInterrupt):
            cause = cause.__context__
        if cause:
            raise KeyboardInterrupt from None
        raise


def _fail(message: object, status: int) -> int:
    print(visible(f"addcomp: {message}", sys.stderr), file=sys.stderr)
    return status


def _run(argv: list[str], execute: Execute | None) -> None:
    command = _chooser().parse_args(argv[:1]).command
    if command in _QUERIES:
        _tune_for_a_query()
    parser = _command_parser(command)
    args, config = parser.parse_intermixed_args(argv[1:]), {}
    if args.config:
        with provisional(spark_settings({}, args)):  # The file may be on HDFS or S3.
            config = read_config(args.config)
        flags = as_flags(config, args.config, parser, others=map(_command_parser, COMMANDS))
        args = parser.parse_intermixed_args([*flags, *argv[1:]])
    if sum(flag.partition("=")[0] == "--to" for flag in argv) > 1 and isinstance(
        getattr(args, "to", None), str
    ):
        raise InputError(f"addcomp {argv[0]} writes one file at a time. Give --to once.")
    if args.memory:
        machine.parse_size(args.memory)
        os.environ[machine.MEMORY_VARIABLE] = args.memory
    execute = execute or args.execute
    with showing_progress(quiet=args.quiet), configured(spark_settings(config, args)), result_file(args):
        try:
            execute(args)
        except ReplacedError:
            if argv[0] not in _QUERIES:
                raise
            execute(args)


def _tune_for_a_query() -> None:
    """Before NumPy is imported. Idle BLAS threads would spin, and imports leave no garbage to collect."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # They sleep after 2⁴ cycles, the least.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)


def _chooser() -> argparse.ArgumentParser:
    listing = []
    for task, commands in COMMANDS_BY_TASK.items():
        listing += [f"{task}:", *(f"  {name:<12} {summary}" for name, summary in commands.items()), ""]
    parser = _Parser(
        prog="addcomp",
        description="What does a phrase mean in your corpus, and is its vector the sum of its words'?",
        epilog="\n".join(listing),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"addcomp-spark {__version__}")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="each has its own --help")
    return parser


def _command_parser(command: str) -> argparse.ArgumentParser:
    """Only the chosen command is imported, which keeps queries quick."""
    module = import_module(f"addcomp_spark.cli.{command.replace('-', '_')}")
    # An abbreviation that works today could turn ambiguous when a flag is added.
    parser = _Parser(prog=f"addcomp {command}", description=module.__doc__, allow_abbrev=False)
    module.add_arguments(parser)
    parser.set_defaults(
        execute=module.run, own=[each.dest for each in parser._actions if each.dest != "help"]
    )
    shared = parser.add_argument_group("options of every command")
    shared.add_argument("--json", action="store_true", help="print the result as JSON")
    shared.add_argument("--json-to", metavar="FILE", help="also write the result, or the error, to FILE")
    shared.add_argument("--quiet", action="store_true", help="show no progress")
    shared.add_argument(
        "--memory", metavar="SIZE", help="the most memory to take, such as 6g (default: half the machine's)"
    )
    shared.add_argument("--master", metavar="URL", help="the Spark master (default: local[*])")
    shared.add_argument("--remote", metavar="URL", help="a Spark Connect server, such as sc://HOST:15002")
    shared.add_argument("--conf", metavar="KEY=VALUE", action="append", default=[], help="a Spark setting")
    shared.add_argument("--config", metavar="FILE", help="a properties file of Spark settings and options")
    return parser
