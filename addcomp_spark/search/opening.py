"""For the commands that search: a run that has no current index gets one first."""

from addcomp_spark.search.index import needed_stages
from addcomp_spark.search.searcher import Searcher
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore


def open_searcher(store: RunStore) -> Searcher:
    if not store.has(layout.SEARCH) or store.record(layout.SEARCH).needs != needed_stages(store):
        from addcomp_spark.search.stage import store_search  # It brings Numba.

        store_search(store)
    return Searcher(store)
