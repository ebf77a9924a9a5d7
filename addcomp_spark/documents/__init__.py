"""The table of a run's documents, and the index that counts each word in each of them.

Both are derived from the token blocks, one ``part`` for each block. ``numbering`` joins the records that span
blocks, ``metadata`` adds a user's table, and ``stage`` stores the result. Queries start from ``table`` and
``subcorpus``.
"""
