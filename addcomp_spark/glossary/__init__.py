"""A glossary: the concepts of a corpus's field, with their variants and acronyms (docs/glossary.md)."""
