"""Ranking a run's documents by the words and the vectors of their passages.

``stage`` stores what ``indexing`` makes of each block, and ``index`` reads it. ``searcher`` answers a query
with the help of ``queries``, ``acronyms``, ``postings``, ``bm25``, ``scoring``, ``fusion`` and ``snippets``.
"""
