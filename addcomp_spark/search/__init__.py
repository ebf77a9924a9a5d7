"""Ranking a run's documents by the words and the vectors of their passages.

``stage`` stores the ``buckets`` that ``indexer`` makes of each block's ``passages``, or takes from an earlier
index by ``reuse``, and ``index`` reads them. ``searcher`` answers a query: ``queries`` and ``acronyms`` find
its terms, ``postings`` and ``bm25`` score them, and ``fusion`` adds the vectors. ``compiled`` scores a
batch by words.
"""
