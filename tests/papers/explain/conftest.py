import pytest

from addcomp_spark import count_corpus, open_run
from tests.papers.explain.plain import Plain
from tests.support import sentences_of, topical_documents, write_corpus

WINDOW = 3


@pytest.fixture(scope="session")
def small_documents():
    return topical_documents(30)


@pytest.fixture(scope="session")
def small_run(spark, small_documents, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    corpus = write_corpus(folder / "corpus.txt", small_documents)
    count_corpus(corpus, folder / "run", format="tokens", min_count=5, window=WINDOW, kinds="word")
    return folder / "run"


@pytest.fixture(scope="session")
def plain(small_run, small_documents):
    words = open_run(small_run).table("lexicon")["word"].to_pylist()
    return Plain(sentences_of(small_documents), words, WINDOW, smoothing=0.2)
