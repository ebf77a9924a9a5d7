import json
import threading

import pytest

from addcomp_spark import run_pipeline
from addcomp_spark.serve.app import create_app, create_server
from addcomp_spark.serve.warm import WarmRun
from tests.report.conftest import browser, open_page  # noqa: F401
from tests.support import MIN_COUNT, TOPICS

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="session")
def records(documents):
    topics = list(TOPICS)
    found = [
        {
            "id": f"d{n}",
            "year": 2000 + n % 5,
            "topic": topics[n % len(topics)],
            "text": " ".join(f"{' '.join(s).capitalize()}." for s in each),
        }
        for n, each in enumerate(documents[:120])
    ]
    long = "".join(f"Line {n} is here. " for n in range(250))
    long += "We use magnetic resonance imaging (MRI). An MRI is slow. Two hot dogs."
    return [*found, {"id": "long", "title": HOSTILE, "year": 2004, "topic": "o'clock", "text": long}]


@pytest.fixture(scope="session")
def served_run(records, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "corpus.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    run_pipeline(
        folder / "corpus.jsonl",
        folder / "run",
        min_count=MIN_COUNT,
        kinds="word,unordered",
        transforms="sqrt",
    )
    return folder / "run"


@pytest.fixture(scope="session")
def app(served_run):
    return create_app(WarmRun(served_run))


@pytest.fixture(scope="session")
def server(app):
    server = create_server(app, 0)
    threading.Thread(target=server.run, daemon=True).start()
    yield server
    server.task_dispatcher.shutdown()
