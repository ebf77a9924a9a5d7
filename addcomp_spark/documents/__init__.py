"""The table of a run's documents, and the index that counts each word in each of them.

Both have one of their ``parts`` for each token block. ``deriving`` makes those: ``numbering`` joins the
records that span blocks, and ``metadata`` adds a user's table. ``stage`` stores the result. Queries start
from ``table`` and ``subcorpus``.
"""
