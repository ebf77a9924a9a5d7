import pytest

from addcomp_spark import count_corpus


@pytest.fixture
def run_of(tmp_path):
    """Count raw texts, a file for each, into a new run."""

    def count(*texts, name="run", **options):
        folder = tmp_path / f"{name}-corpus"
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number}.txt").write_text(text, encoding="utf-8")
        count_corpus(folder, tmp_path / name, **{"format": "text", "min_count": 1, "kinds": "word"} | options)
        return tmp_path / name

    return count
