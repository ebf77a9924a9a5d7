"""The arguments that say what the corpus is and how to read it."""

import argparse
from dataclasses import fields
from typing import Any

from addcomp_spark.corpus.options import FORMAT_NAMES, CorpusOptions


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", nargs="+", metavar="CORPUS", help="files, folders or globs; plain, packed, zip or tar"
    )
    add = parser.add_argument_group("reading the corpus").add_argument
    add(
        "--format",
        choices=FORMAT_NAMES,
        default=CorpusOptions.format,
        metavar="FORMAT",
        help=f"one of {', '.join(FORMAT_NAMES)} (default: auto, by each file's ending or signature)",
    )
    add("--text-column", metavar="NAME", help="a table's column of text, such as body, title,text or 2")
    add("--id-column", metavar="NAME", help="the column of the documents' ids (default: id or _id)")
    add("--metadata", metavar="FILE", help="a table of the documents' fields, by their ids or files' names")
    add("--lemmas", action="store_true", help="count the corpus's own lemmas (CoNLL-U, vertical, BNC)")
    add("--lemmatize", metavar="LANG", help="count dictionary forms in this language, such as en")
    add(
        "--language",
        default=CorpusOptions.language,
        metavar="LANG",
        help="whose rules split raw text into sentences (default: %(default)s)",
    )
    add("--keep-case", action="store_true", help="do not lower-case the text")
    add("--encoding", metavar="NAME", help="the encoding of files that are not Unicode, such as cp1252")
    add(
        "--sample",
        type=float,
        default=CorpusOptions.sample,
        metavar="FRACTION",
        help="read this share of the sentences, drawn at random",
    )
    add(
        "--seed",
        type=int,
        default=CorpusOptions.seed,
        metavar="N",
        help="for --sample (default: %(default)s)",
    )


def corpus_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {field.name: getattr(args, field.name) for field in fields(CorpusOptions)}
