import json

import pytest

from addcomp_spark import count_corpus
from addcomp_spark.documents.table import Documents
from addcomp_spark.storage.store import RunStore


@pytest.fixture
def counted(tmp_path):
    """Write files, each as text or as a list of JSON records, count their folder, and open its documents."""

    def count(files, **options):
        for name, content in files.items():
            (path := tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
            path.write_text(text, encoding="utf-8")
        count_corpus(tmp_path / "corpus", tmp_path / "run", min_count=1, kinds="word", **options)
        return Documents(RunStore.open(tmp_path / "run"))

    return count
