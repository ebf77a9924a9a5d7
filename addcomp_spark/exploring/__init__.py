"""Looking inside a corpus, and comparing two: example sentences, collocates, and what differs."""
