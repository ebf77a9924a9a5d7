"""From files or a DataFrame to blocks of integer tokens.

``ingest`` makes the stage, in these steps:

1. Find the files: ``listing``, ``lakehouse``, ``archives``, ``frames``, and ``identity`` to know them again.
2. Decide how to read each: ``survey``, ``sources``, ``copies`` and ``choices``, under the user's ``options``.
3. Share them among tasks: ``reading`` and ``splits``.
4. Turn bytes into chunks of text: ``compression``, ``bzip2``, ``decoding`` and ``chunks``.
5. Turn chunks into sentences: ``passages``, ``formats``, ``wrapping`` and ``hyphenation``.
6. Find the words, by the rules of text/, and number them: ``pieces``, ``numbering`` and ``sampling``.
7. Store them with their records: ``writing``, ``fields``, ``blocks`` and ``block_files``.

``reuse`` and ``row_changes`` serve an update. Later stages use ``blocks`` and ``run_rules``.
``export`` writes the tokens out, and ``texts`` reads text for a filter, without a run.
"""
