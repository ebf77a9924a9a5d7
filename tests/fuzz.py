"""Give the parsers damaged files. Each must give a result or an InputError, and soon."""

import argparse
import io
import json
import logging
import random
import shutil
import signal
import struct
import sys
import tempfile
import time
import traceback
from functools import partial
from itertools import count
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from addcomp_spark.counting.phrase_lists import read_phrases
from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.datasets import read_dataset
from addcomp_spark.evaluation.vector_files import read_vectors
from addcomp_spark.storage.locate import locate
from tests.corpus.made import WRITERS, as_workbook
from tests.corpus.reading import PACKERS, blocks
from tests.corpus.samples import SAMPLES, TEXTS, page
from tests.corpus.test_archives import ARCHIVERS

SECONDS_A_CASE = 20
# What means something to some parser or encoding.
FRAGMENTS = [
    *(mark.encode() for mark in '\n\r\t\0 "\\,;|#<>{}[]&:=0_\ufeff\xa0\u2028²'),
    *b"\xff \xc3 {{ }} [[ ]] <s> </s> <!-- &#xD800; &#99999999; \\ud800 null 1e999 -1 nan".split(),
    b"9" * 5000,
]
WIKITEXT = "''A'' {{b|c={{d}}}} [[e|f]] [http://g h]<ref>i</ref> &amp;\n{|\n| j\n|}\n== k ==\n* <b>l</b>"
MAIL = b'Message-ID: <a@b>\nSubject: =?utf-8?q?a?=\nContent-Type: text/plain; charset="utf-8"\n\nIt rains.'
RECORDS = [{"id": 1, "messages": [{"content": text}], "tokens": text.split()} for text in TEXTS]


def cases():
    """For each name, a sound file and the function that reads it."""
    table = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(RECORDS), table)
    nested = partial(blocks, text_column="messages.content")
    corpora = {
        **SAMPLES,
        "wikitext": f"<mediawiki>{page('A', WIKITEXT)}</mediawiki>",
        "conll": "-DOCSTART- O\n\nIt O\nrains O\n\nSo O\n",
        "conllu-plus": "# global.columns = FORM LEMMA UPOS\nIs\tbe\tAUX\n",
        "numbered": "1\tIt rains.\n2\tIt stops.\n",
    }
    for name, text in corpora.items():
        yield name, text.encode(), blocks
    for name, text in SAMPLES.items():
        yield f"named-{name}", text.encode(), partial(blocks, format=name, encoding="utf-8")
    for name in ("conllu", "vertical", "bnc"):
        yield (
            f"lemmas-{name}",
            SAMPLES[name].replace("\tX", "\tX\tthe").encode(),
            partial(blocks, lemmas=True),
        )
    for name, pack in PACKERS.items():
        yield name, pack(SAMPLES["text"].encode()) * 2, blocks
    for name in ("zip", "tar", "tar in gzip"):
        yield name, ARCHIVERS[name]({"a/b": b"a b\n", "c": table.getvalue()}), blocks
    for name, write in zip(("pdf", "docx", "html", "markdown", "tei"), WRITERS.values(), strict=True):
        yield name, write("A", TEXTS[:1]), partial(blocks, format=name)
    yield "xlsx", as_workbook(A=[["text"], TEXTS[:1]]), lambda path: blocks(shutil.copy(path, f"{path}.xlsx"))
    yield "mail", MAIL, blocks
    yield "subtitles", b"1\n00:00:01,200 --> 00:00:03,900\n<i>It rains.</i>\n", blocks
    yield "utf-16", SAMPLES["csv"].encode("utf-16"), partial(blocks, format="csv")
    yield "backslash", b'id,text\n1,"a \\"b\\""\n', partial(blocks, format="csv-backslash")
    yield "nested-json", json.dumps(RECORDS, indent=1).encode(), nested
    yield "nested-parquet", table.getvalue(), nested
    yield "parquet", table.getvalue(), blocks
    yield "phrases", b'phrase,note\nhot dog,1\n"ice cream",2\n', read_phrases
    yield "rated", b"word1\tword2\tscore\ncat\tdog\t7.5\ncar\tbus\t6\n", read_dataset
    yield "analogies", b": family\nman king woman queen\n", read_dataset
    yield "vectors", b"2 2\ncat 0.5 1\ndog -1 2\n", vectors
    yield "binary-vectors", b"1 2\ncat " + struct.pack("<2f", 0.5, -1), vectors


def vectors(path):
    return list(read_vectors(locate(path)))


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 1, 3, 20, len(data)])
        copied = data[rng.randrange(len(data) + 1) :][:40]
        new = rng.choice([b"", rng.randbytes(1), rng.randbytes(1), rng.choice(FRAGMENTS), copied])
        data = data[:start] + new * rng.choice([1, 1, 1, 1, 2, 300]) + data[end:]
    return data


def time_is_up(*_):
    raise TimeoutError(f"The case took more than {SECONDS_A_CASE} s")


def main():
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="how long to go on (default: 60)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    logging.disable()
    signal.signal(signal.SIGVTALRM, time_is_up)
    rng, sound, folder = random.Random(args.seed), list(cases()), Path(tempfile.mkdtemp(prefix="fuzz-"))
    deadline, faults = time.monotonic() + args.seconds, set()
    for number in count(1):
        name, data, read = rng.choice(sound)
        (path := folder / "input").write_bytes(damaged(data, rng))
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_A_CASE)
        try:
            read(path)
        except InputError:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (fault := f"{type(error).__name__} at {place.filename}:{place.lineno}") not in faults:
                faults.add(fault)
                print(f"{path.rename(folder / f'{number}-{name}')}: {fault}: {str(error)[:100]}")
        if time.monotonic() > deadline:
            break
    print(f"{number:,} inputs, {len(faults)} faults")
    if not faults:
        shutil.rmtree(folder)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
