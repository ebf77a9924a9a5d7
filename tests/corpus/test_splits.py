import bz2
import gzip
import random
import resource

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark.corpus import decoding, reading, splits
from addcomp_spark.corpus import survey as survey_module
from addcomp_spark.corpus.splits import plan_batches, plan_tasks
from addcomp_spark.engine.placement import READING
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.errors import InputError
from tests.corpus.reading import blocks, documents, documents_of, sentences, survey
from tests.corpus.samples import DOCUMENTS, NAMED, SAMPLES


def random_lines(seed, count):
    rng = random.Random(seed)
    lengths = (rng.choice([0, 1, 3, 3, 8, 8, 120]) for _ in range(count))
    return [" ".join(f"é{rng.randrange(10**4)}" for _ in range(length)) for length in lengths]


@pytest.mark.parametrize("seed", range(20))
def test_no_line_is_lost_or_read_twice_wherever_the_cuts_fall(file, chunk_size, seed):
    rng, lines = random.Random(seed), random_lines(seed, 60)
    chunk_size(rng.randrange(60, 900), rng.randrange(1, 200))
    data = rng.choice(["\n", "\r\n", "\r"]).join(lines).encode(rng.choice(["utf-8", "utf-8", "utf-16"]))
    path = file(gzip.compress(data) if seed % 3 == 0 else data)
    assert sentences(path, cores=rng.randrange(1, 6), format="tokens") == [line for line in lines if line]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_is_cut_between_records(file, chunk_size, name, pack):
    chunk_size(1500, 500)
    copies = 300 if name in ("csv", "tsv") else 80
    found = blocks(file(pack(SAMPLES[name].encode() * copies)), cores=3, **NAMED[name])
    assert len(found) > 1
    assert sum(documents_of(*found), []) == sum(DOCUMENTS, []) * copies  # noqa: RUF017


@pytest.mark.parametrize("name", ["plain", "gzip", "bzip2", "parquet"])
def test_one_large_file_reaches_all_cores_and_gives_the_same_blocks_on_any(file, chunk_size, name):
    chunk_size(60_000, 4000)
    lines = random_lines(0, 4000)
    pack = {"gzip": gzip.compress, "bzip2": lambda data: bz2.compress(data, 1)}.get(name, bytes)
    path = file(pack("\n".join(lines).encode()))
    if name == "parquet":
        pq.write_table(pa.table({"text": lines}), path)
    assert len(plan_tasks(plan_batches(survey(path).sources, 4), 4)) >= 4
    alone, shared = ([documents_of(block) for block in blocks(path, cores=cores)] for cores in (1, 4))
    assert alone == shared
    assert [s for block in alone for document in block for s in document] == [line for line in lines if line]


def test_raw_text_on_one_line_is_cut_between_sentences(file, chunk_size):
    chunk_size(3000, 500)
    path = file("Ask Mr. Smith for something. He has it! " * 500)
    assert len(blocks(path)) > 5
    assert sentences(path) == ["ask mr smith for something", "he has it"] * 500


def test_small_files_share_blocks_and_are_closed(tmp_path, monkeypatch):
    monkeypatch.setattr(survey_module, "_FILES_ON_DRIVER", 1000)
    for number in range(600):
        (tmp_path / f"{number:03}").write_text(f"file {number}")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        [block] = blocks(tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert documents_of(block) == [[f"file {number}"] for number in range(600)]


def test_text_without_documents_gets_pseudo_documents(file):
    assert list(map(len, documents(file("a b\n" * 250), format="tokens"))) == [100, 100, 50]
    assert list(map(len, documents(file("a b\n" * 250 + " \n" + "c\n"), format="tokens"))) == [250, 1]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_record_beyond_the_limit_is_refused(file, monkeypatch, name):
    assert 10**8 < decoding.MAX_LINE_BYTES < 2 * 10**8
    monkeypatch.setattr(decoding, "MAX_LINE_BYTES", 1 << 20)
    with pytest.raises(InputError, match=f"{name} has a line or record of more than 1 MiB"):
        sentences(file("text\n" + "a " * 600_000, name))


@pytest.mark.parametrize("while_starting", [0, 2, 1000])
def test_spark_reads_what_the_driver_has_not_read_by_its_start(file, chunk_size, monkeypatch, while_starting):
    class Starting(SparkEngine):
        cores, map = 2, DRIVER.map

        def driver(self):
            return self

        def map_while_starting(self, items, work):
            assert items and all(batch.splits[0].source.file.name == "b.txt" for [batch] in items)
            return [work(item) for item in items[:while_starting]]

    chunk_size(1000, 100)
    monkeypatch.setattr(READING, "local_limit", 0)
    monkeypatch.setattr(splits, "_QUICK_WORK", 1500)
    text = "\n".join(random_lines(0, 80)).encode()
    sources = survey(file(gzip.compress(text), "a.gz"), file(text, "b.txt"), format="tokens").sources
    read = [batch for task in reading._read(sources, list, Starting()) for batch in task]
    assert sorted(read, key=repr) == sorted(plan_batches(sources, 2), key=repr)
