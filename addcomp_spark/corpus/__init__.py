"""From files or a DataFrame to blocks of integer tokens.

``ingest`` makes the stage, in these steps:

1. Find the files: ``listing``, ``lakehouse``, ``archives``, ``frames``, and ``identity`` to know them again.
2. Decide how to read each: ``survey``, ``sources``, ``copies`` and ``choices``, under the user's ``options``.
3. Share them among tasks: ``reading`` and ``splits``.
4. Turn bytes into chunks of text: ``compression``, ``bzip2``, ``decoding`` and ``chunks``.
5. Turn chunks into sentences: ``passages``, ``formats``, ``wrapping`` and ``sentences``.
6. Find the words: ``rules``, which applies ``markup``, ``boundaries``, ``spacing`` and ``spelling``.
7. Number and store them: ``writing``, ``pieces``, ``numbering``, ``sampling``, ``blocks``, ``block_files``.

Later stages use ``blocks``, and ``normalize`` for a run's rules. ``export`` writes the tokens out, and
``texts`` reads text for a filter, without a run.
"""
