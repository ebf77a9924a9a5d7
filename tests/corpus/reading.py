"""The tasks of the tokens stage, run in this process so that hundreds of cases stay quick."""

import bz2
import gzip
import lzma
import tempfile
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyzstd

from addcomp_spark.corpus.listing import list_files
from addcomp_spark.corpus.numbering import RecordStarts, to_block
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.splits import plan_batches, plan_tasks
from addcomp_spark.corpus.survey import survey_corpus
from addcomp_spark.corpus.writing import read_blocks
from addcomp_spark.engine.threads import ThreadEngine
from addcomp_spark.storage.locate import locate

PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": partial(pyzstd.compress, level_or_option={pyzstd.CParameter.checksumFlag: 1}),
}
_SCRATCH = tempfile.TemporaryDirectory()


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 0xFF]) + data[place + 1 :]


def block_of(lines, rules, offsets=(0,)):
    """With a record at each offset."""
    records = pa.table({"file": ["a.txt"] * len(offsets)})
    fields = pa.table({"id": range(len(offsets))})
    return to_block(lines.encode(), rules, RecordStarts(np.array(offsets), records, fields))


def labels(passage):
    """Each record's title or else its id, with the byte at which it starts."""
    rows = passage.text.fields.to_pylist()
    named = [row.get("title") or row["id"] or "" for row in rows]
    return list(zip(passage.text.offsets, named, strict=True))


def survey(*paths, **options):
    scratch = locate(tempfile.mkdtemp(dir=_SCRATCH.name))
    return survey_corpus(list_files(paths, None), CorpusOptions(**options), ThreadEngine(1), scratch)


def passages(*paths, **options):
    batches = plan_batches(survey(*paths, **options).sources, 1)
    return [passage for batch in batches for split in batch.splits for passage in split.passages()]


def blocks(*paths, cores=2, **options):
    tasks = plan_tasks(plan_batches(survey(*paths, **options).sources, cores), cores)
    found = {passages[0].position: block for task in tasks for block, passages in read_blocks(task)}
    return [found[place] for place in sorted(found)]


def documents_of(*token_blocks):
    """Lists of sentences, each as its tokens joined by spaces."""
    documents = []
    for block in token_blocks:
        words = iter(block.words.take(block.tokens).to_pylist())
        sentences = (" ".join(islice(words, length)) for length in block.sentence_lengths)
        documents += [list(islice(sentences, length)) for length in block.document_lengths]
    return documents


def documents(*paths, **options):
    return documents_of(*blocks(*paths, **options))


def sentences(*paths, **options):
    return [sentence for document in documents(*paths, **options) for sentence in document]
