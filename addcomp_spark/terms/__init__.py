"""Finding a corpus's names, terms and idioms, of any length."""
