"""The commands of the first release on a small corpus, which leave a run with each of its kinds of stage.

Paths are relative to the working folder, so that a stored tour can be repeated anywhere.
"""

import io
import json
import os
import shlex
from contextlib import chdir, redirect_stdout
from itertools import combinations
from pathlib import Path

from addcomp_spark.cli.main import main
from tests.support import TOPICS, topical_documents

MAKING = [
    "run corpus.txt --out run --min-count 12 --transform sqrt --phrases phrases.txt",
    "embed run --name svd --scheme nearfar --dim 6",
    "evaluate run pairs.txt analogies.txt --embedding svd",
    "diagnose run",
    "explain run --paraphrase king crown --word queen",
    "explain run --paraphrases phrases.txt",
    "explain run --analogy king queen prince princess --dim 6",
    "explain run --analogies analogies.txt --dim 6",
    "simulate hpy --draws 5000 --run run",
]
QUERIES = [
    "phrases run --top 3",
    "similar run king --top 3",
    "similar run white house --among phrases --top 3",
    "similar run king --among pairs --top 3",
    "analogy run king queen prince --top 3",
]
ASKING = [
    *QUERIES,
    "count corpus.txt --out run --min-count 12",
    "add-phrases run phrases.txt",
    "bias run --transform sqrt",
    "phrases run white house",
    "phrases run --evidence",
    "phrases run --to out/phrases.parquet",
    "export run --to out/vectors.parquet",
    "tokens run --to out/tokens.txt",
    "simulate corpus --out out/synthetic --tokens 2000",
    "info run",
    "report run",
]


def write_inputs(folder):
    documents = [
        " ".join(" ".join(words).capitalize() + "." for words in text) for text in topical_documents(36)
    ]
    royal, sea = TOPICS["royal"].split()[:4], TOPICS["sea"].split()[:3]
    pairs = combinations(royal + sea, 2)
    texts = {
        "corpus.txt": "\n".join(documents),
        "phrases.txt": "king crown\nship anchor",
        "pairs.txt": "\n".join(f"{s}\t{t}\t{9 if (s in sea) == (t in sea) else 1}" for s, t in pairs),
        "analogies.txt": ": royal\nking queen prince princess\nprince princess king queen",
    }
    for name, text in texts.items():
        (folder / name).write_text(text + "\n")
    restore_date(folder)


def restore_date(folder):
    """Format 1 knows a corpus by its size and its date, and unpacking an archive loses the date."""
    os.utime(folder / "corpus.txt", (1_700_000_000, 1_700_000_000))


def answers(folder, commands):
    """What each command prints as JSON."""
    found = {}
    (Path(folder) / "out").mkdir(exist_ok=True)
    with chdir(folder):
        for command in commands:
            with redirect_stdout(io.StringIO()) as printed:
                assert main([*shlex.split(command), "--json", "--quiet"]) == 0, command
            found[command] = json.loads(printed.getvalue())
    return found
