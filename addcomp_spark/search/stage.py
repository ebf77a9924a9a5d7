"""The stage `search`: the vectors of passages, the postings of stems, and the acronyms."""

from __future__ import annotations

from functools import partial
from itertools import chain

import pyarrow as pa
from threadpoolctl import threadpool_limits

from addcomp_spark import progress
from addcomp_spark.corpus.block_files import write_columns
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.scan import scan
from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.passage_sample import PassageSampler
from addcomp_spark.embeddings.retrieval import train_retrieval
from addcomp_spark.embeddings.stored import DEFAULT_NAME
from addcomp_spark.engine.placement import INDEXING, choose_engine
from addcomp_spark.errors import InputError
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.search import index
from addcomp_spark.search.acronyms import usual_meanings
from addcomp_spark.search.indexer import IndexedBucket, Indexer
from addcomp_spark.search.reuse import EarlierIndex, block_keys, block_tasks
from addcomp_spark.storage import layout
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore, Stage, Stats
from addcomp_spark.text.stems import stems_of

# A query reads one bucket for each of its stems.
_TOKENS_PER_BUCKET, _MAX_BUCKETS = 2_000_000, 256


def store_search(store: RunStore, earlier: RunStore | None = None) -> Stats:
    """``earlier`` is the run as it was before an update."""
    stage = Stage(layout.SEARCH, "Encoding the documents for search", needs=index.needed_stages(store))
    return store.ensure(stage, partial(_build, store, earlier))


def _retrieval_table(store: RunStore, earlier: RunStore | None) -> RetrievalTable:
    """That of the default embedding. For a run that lacks it, one is trained here."""
    if index.has_retrieval_table(store) and (table := open_model(store, DEFAULT_NAME).data.retrieval):
        return table
    tokens, language = store.stats(layout.TOKENS)["tokens"], run_rules(store).rules.language
    old_table, unchanged = None, 0
    if earlier and earlier.has(layout.SEARCH):
        sizes = tokens, earlier.stats(layout.TOKENS)["tokens"]
        old_table, unchanged = index.read_retrieval_table(earlier), min(sizes) / max(sizes)
    [sample] = scan(store, [PassageSampler(tokens)], is_light=True)
    with threadpool_limits(1, "blas"):  # Otherwise the vectors would depend on the number of cores.
        return train_retrieval(sample, language, 0, (), old_table, unchanged)


def _build(store: RunStore, earlier: RunStore | None, folder: Location) -> Stats:
    table, rules, tasks = _retrieval_table(store, earlier), run_rules(store).rules, block_tasks(store)
    keys, output = block_keys(store, tasks, table, rules), TaskFolder(folder)
    tokens = store.stats(layout.TOKENS)["tokens"]
    columns = {"form": table.forms, "stem": stems_of(table.forms, rules.language)}
    known = pa.table({name: pa.array(column, pa.string()) for name, column in columns.items()})

    def index_all(reused: EarlierIndex | None) -> list[IndexedBucket]:
        buckets = reused.buckets if reused else min(1 + tokens // _TOKENS_PER_BUCKET, _MAX_BUCKETS)
        indexer = Indexer(table, known, rules, buckets, output, reused)
        engine = choose_engine(store.engine, INDEXING, tokens)
        return engine.map_shuffle(tasks, indexer.scatter, buckets, indexer.gather)

    reused = EarlierIndex.of(earlier, keys) if earlier else None
    try:
        results = index_all(reused)
    except InputError as damage:
        if not reused:
            raise
        progress.log.warning("All documents are indexed again. %s", damage)
        results = index_all(None)
    for name in *index.BLOCK_FOLDERS, *index.BUCKET_FOLDERS:
        (folder / name).make_folder()
    output.commit(chain.from_iterable(result.written for result in results))
    index.write_retrieval_table(folder, table)
    definitions = pa.concat_tables(result.definitions for result in results)
    in_capitals = set(chain.from_iterable(result.in_capitals for result in results))
    write_columns(folder / index.ACRONYMS, usual_meanings(definitions, in_capitals, rules))
    stats = {"passages": sum(results[0].passages), "dim": table.vectors.dim, "buckets": len(results)}
    return stats | {"block_passages": results[0].passages, "block_keys": keys}
