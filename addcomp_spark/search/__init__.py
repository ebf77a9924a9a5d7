"""Ranking a run's documents by the words and the vectors of their passages.

``stage`` stores what ``indexer`` makes of each block's ``passages``, and ``index`` reads it. ``searcher``
answers a query: ``queries`` and ``acronyms`` find its terms, ``postings`` and ``bm25`` score them, and
``fusion`` adds the vectors.
"""
