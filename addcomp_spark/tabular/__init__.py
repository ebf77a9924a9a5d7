"""The one reader of delimited text, for corpora, phrase lists and rated sets."""
