"""For the commands that search: a run that has no current index gets one first."""

from addcomp_spark.search.index import needed_stages
from addcomp_spark.search.searcher import Searcher
from addcomp_spark.storage import layout
from addcomp_spark.storage.faults import Effort, find_faults
from addcomp_spark.storage.store import RunStore


def open_searcher(store: RunStore) -> Searcher:
    if not _has_index(store):
        from addcomp_spark.search.stage import store_search  # It brings Numba.

        store_search(store)
    return Searcher(store)


def _has_index(store: RunStore) -> bool:
    """Whether it is current and has all its files. Hashing them would slow every search."""
    if not store.has(layout.SEARCH):
        return False
    record = store.record(layout.SEARCH)
    files = store.stored().only(record.files)
    return record.needs == needed_stages(store) and not find_faults(files, Effort.SIZES, store.engine)
