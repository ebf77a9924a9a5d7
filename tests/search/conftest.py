import json

import pytest

from addcomp_spark import count_corpus
from addcomp_spark.search.searcher import Searcher
from addcomp_spark.search.stage import store_search
from addcomp_spark.storage.store import RunStore
from tests.support import TOPICS, topical_documents


def text_of(document):
    return " ".join(f"{' '.join(sentence).capitalize()}." for sentence in document)


@pytest.fixture(scope="session")
def records():
    """Short documents on six topics, one long one, and some with words of their own."""
    documents = topical_documents(240)
    topics = [list(TOPICS)[number % len(TOPICS)] for number in range(len(documents))]
    made = [
        {"_id": f"d{number}", "text": text_of(document[:6]), "topic": topic}
        for number, (document, topic) in enumerate(zip(documents, topics, strict=True))
    ]
    before, after = (" ".join(map(text_of, documents[start : start + 8])) for start in (0, 8))
    special = {
        "long": f"{before} A zebra grazed beside the volcano. {after}",
        "apart": f"A zebra. {before} A volcano.",
        "supply": "Our supply-chains were disrupted in Łódź.",
        "wind farm": "The windfarm stands near a \x1b[31m[bold]lighthouse.",
        "empty": "",
    }
    made += [{"_id": id_, "text": text, "topic": "other"} for id_, text in special.items()]
    return [*made, {"_id": "titled", "title": "Philosophy", "text": "Plato taught.", "topic": "other"}]


@pytest.fixture(scope="session")
def indexed(records, tmp_path_factory):
    """A run of ``records``. Only read it."""
    folder = tmp_path_factory.mktemp("search")
    for number, part in enumerate([records[:100], records[100:]]):
        (folder / f"{number}.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in part))
    count_corpus([folder / "0.jsonl", folder / "1.jsonl"], folder / "run", kinds=["word"], min_count=10)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("addcomp_spark.search.stage._TOKENS_PER_BUCKET", 5000)
        store_search(RunStore.open(folder / "run"))
    return folder / "run"


@pytest.fixture(scope="session")
def searcher(indexed):
    return Searcher(RunStore.open(indexed))
