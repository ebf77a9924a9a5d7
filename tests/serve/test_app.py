"""The server's answers and its guards, without a browser."""

import json
import shutil
from http.client import HTTPConnection

import pytest

from addcomp_spark import count_corpus, explain_phrase, find_terms
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.serve import fields, sampling
from addcomp_spark.serve.app import create_app, warm_up
from addcomp_spark.serve.warm import WarmRun
from addcomp_spark.storage import store

VIEWS = (
    "phrase",
    "examples",
    "variants",
    "trend",
    "collocates",
    "sentences",
    "documents",
    "document",
    "compare",
)


def ask(app, view, status=200, **parameters):
    response = app.test_client().get(f"/api/{view}", query_string=parameters)
    assert response.status_code == status, response.json
    return response.json["panels"] if status == 200 else response.json["error"]


def embedded_data(html):
    return json.loads(html.partition('id="data">')[2].partition("</script>")[0])


def test_the_server_the_file_and_the_library_give_one_answer(app, served_run):
    answer = explain_phrase(served_run, "hot dog")
    served = ask(app, "phrase", q="“Hot  DOG”")
    in_file = embedded_data((served_run / "report.html").read_text())["details"]["hot dog"]
    for panels in served, in_file:
        assert (panels[0]["verdict"], panels[0]["text"]) == (answer["verdict"], answer["reason"])
        for panel, key in zip(panels[-2:], ("neighbours", "composed_neighbours"), strict=True):
            assert panel["phrases"] == [row["text"] for row in answer[key]]


def test_a_filter_is_made_of_fields_and_values(app, records):
    filter_ = {"is.topic": "food", "from.year": 2001, "to.year": 2002}
    [panel] = ask(app, "documents", **filter_)
    expected = [each["id"] for each in records if each["topic"] == "food" and 2001 <= each["year"] <= 2002]
    assert [row[0]["text"] for row in panel["table"]["rows"]] == expected
    [panel] = ask(app, "examples", q="soup", **filter_)
    assert {quote[3]["text"] for quote in panel["quotes"]} == set(expected)
    assert len(ask(app, "documents", **{"is.topic": "o'clock"})[0]["table"]["rows"]) == 1


def test_a_sentence_names_its_fields_and_opens_its_document_at_itself(app):
    quotes = ask(app, "sentences", q="is here", **{"is.topic": "o'clock"})[0]["quotes"]
    before, match, after, source, values = max(quotes, key=lambda quote: int(quote[0].split()[1]))
    assert sorted(values.split(", ")) == ["2004", "o'clock"]
    passage = ask(app, "document", **source["parameters"])[1]["passage"]
    marked = "".join(text for sentence in passage for text, _, is_marked in sentence if is_marked)
    assert marked == before + match + after


def test_an_acronym_and_its_long_form_are_variants_of_each_other(app):
    assert ask(app, "variants", q="magnetic resonance imaging")[0]["phrases"] == ["MRI"]
    assert ask(app, "variants", q="mri")[0]["phrases"] == ["magnetic resonance imaging"]


def test_the_trend_is_by_year_however_many_years_there_are(served_run, monkeypatch):
    monkeypatch.setattr(fields, "_MAX_CHOICES", 4)
    assert ask(create_app(WarmRun(served_run)), "trend", q="soup")[0]["title"] == "Trend by year"


@pytest.mark.parametrize(
    "view, parameters, message",
    [
        ("documents", {"is.topic": "x' OR '1'='1"}, "No document passes"),
        ("documents", {"is.1=1 OR topic": "x"}, "There is no field"),
        ("documents", {"from.year": "soon"}, "no value of year"),
        ("trend", {"q": "soup", "by": "year + 1"}, "There is no field"),
        ("document", {"number": "../manifest.json"}, "whole number"),
        ("document", {"number": 10**6}, "no such document"),
        ("phrase", {"q": "a " * 101}, "too long"),
        ("phrase", {"q": "* *"}, "match everywhere"),
        ("phrase", {"q": "?"}, "holds no word"),
        ("phrase", {"q": "sooup"}, "Near spellings: soup"),
        ("compare", {"part.from.year": 1}, "no text of its own"),
    ],
)
def test_a_bad_request_gets_its_reason(app, view, parameters, message):
    assert message in ask(app, view, 400, **parameters)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Referer": "http://localhost.example.org/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_host_names_and_other_sites_are_refused(app, headers):
    for path in "/", "/api/phrase?q=soup":
        response = app.test_client().get(path, headers=headers)
        assert response.status_code in (400, 403)
        assert list(response.json) == ["error"]


def test_it_listens_on_loopback_serves_no_file_and_goes_on_after_a_refusal(server):
    def status(path, method="GET", headers=None):
        connection = HTTPConnection(*server.socket.getsockname())
        connection.request(method, path, headers=headers or {})
        return connection.getresponse().status

    assert server.socket.getsockname()[0] == "127.0.0.1"
    paths = "/manifest.json", "/static/app.py", "/../manifest.json", "/api/..%2fmanifest.json"
    assert set(map(status, paths)) == {404}
    assert status("/api/phrase?q=soup", "POST") == 405
    assert status("/", headers={"Content-Length": str(10**9)}) == 413
    assert status("/api/phrase?q=soup") == 200


def test_a_port_that_is_taken_is_named(addcomp, served_run, server):
    assert "--port" in addcomp("serve", served_run, "--port", server.effective_port, status=2).err


@pytest.mark.parametrize("is_complete", [True, False])
def test_no_view_locks_or_writes_the_run_or_starts_spark(served_run, tmp_path, monkeypatch, is_complete):
    def fail(*_):
        raise AssertionError

    folder = served_run if is_complete else tmp_path / "run"
    if not is_complete:
        count_corpus(served_run.parent / "corpus.jsonl", folder, kinds="word")
    before = {file: file.stat().st_mtime_ns for file in folder.rglob("*")}
    monkeypatch.setattr(store, "lock_run", fail)
    monkeypatch.setattr(SparkEngine, "map", fail)
    warm_up(opened := WarmRun(folder))
    client = create_app(opened).test_client()
    for view in VIEWS:
        assert client.get(f"/api/{view}?q=king+of+the&number=0").status_code == 200
    assert {file: file.stat().st_mtime_ns for file in folder.rglob("*")} == before


def test_a_run_without_the_search_stage_is_searched_by_words(tmp_path):
    texts = {"a": "Tea tea tea and cake.", "b": "Tea and cake, cake and tea.", "c": "Tea alone."}
    (tmp_path / "c.jsonl").write_text("\n".join(json.dumps({"id": n, "text": t}) for n, t in texts.items()))
    count_corpus(tmp_path / "c.jsonl", tmp_path / "my run", min_count=1, kinds="word")
    app = create_app(WarmRun(tmp_path / "my run"))
    [panel] = ask(app, "documents", q="Cake tea")
    assert [(link["text"], uses) for link, uses in panel["table"]["rows"]] == [("b", 2), ("a", 1)]
    assert f"`addcomp search '{tmp_path}/my run' any`" in panel["text"]
    assert len(ask(app, "documents", q="alo*")[0]["table"]["rows"]) == 1
    assert "No document has all" in ask(app, "documents", q="tea soup")[0]["text"]


def test_a_correction_holds_at_once(served_run, tmp_path):
    run = shutil.copytree(served_run, tmp_path / "run")
    app = create_app(WarmRun(run))

    def marked_terms():
        return {
            term for sentence in ask(app, "document", number=120)[1]["passage"] for _, term, _ in sentence
        }

    assert "line 7" not in marked_terms()
    find_terms(run, keep=["line 7"])
    assert "line 7" in marked_terms()


def test_a_search_tells_of_a_word_that_no_document_has(app):
    assert "No document has 'xylophone'" in ask(app, "documents", q="soup xylophone")[0]["text"]


def test_a_large_part_and_a_very_frequent_word_are_sampled_and_say_so(app, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_TOKENS", 5000)
    monkeypatch.setattr(sampling, "MAX_USES", 1000)
    assert "from a sample" in ask(app, "collocates", q="the")[0]["text"]
    assert "text" not in ask(app, "collocates", q="soup")[0]
    assert ask(app, "compare", **{"part.is.topic": "sea"})[0]["text"].count("sampled from") == 1
