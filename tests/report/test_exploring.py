"""Exploring a listing in a real browser: its filter, its details and its map."""

import pytest

from addcomp_spark import compare_runs, count_corpus, embed, find_terms, write_report
from addcomp_spark.report.content import Document, Listing, Panel, Section
from addcomp_spark.report.page import render
from addcomp_spark.report.sections import terms
from addcomp_spark.storage.store import RunStore
from tests.support import IDIOMS, TOPICS, topical_documents, write_corpus

HOSTILE = "</script><img src=x onerror=alert(1)>"
TYPES = {"Café Society": "name", "hot dog": "term", "red tape": "idiom", "rock 'n' roll": "term"}


@pytest.fixture
def page(open_page, tmp_path):
    rows = [{"term": term, "type": type_} for term, type_ in TYPES.items()]
    example = dict.fromkeys(("before", "match", "after", "file", "document"), HOSTILE)
    details = {
        0: [Panel("near", words=["red tape", HOSTILE])],
        1: [Panel(HOSTILE, HOSTILE, examples=[example])],
        2: [Panel("near", "paperwork")],
    }
    places = {0: (0.1, 0.1), 1: (0.9, 0.1), 2: (0.9, 0.9), 3: (0.9, 0.91)}
    columns = [("term", "term", ""), ("type", "type", "")]
    listing = Listing("", columns, rows, filter="type", details=details, places=places)
    document = Document("title", "", [Section("terms", "Terms", parts=[listing])])
    (tmp_path / "page.html").write_bytes(render(document, "0"))
    return open_page(tmp_path / "page.html")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def test_the_filter_and_the_search_narrow_the_list_and_the_map(page):
    page.get_by_label("Filter by type").select_option("term")
    assert texts(page, "td button") == texts(page, ".map button") == ["hot dog", "rock 'n' roll"]
    page.get_by_label("Filter by type").select_option("")
    page.get_by_role("searchbox").fill("cafe")
    assert texts(page, "td button") == texts(page, ".map button") == ["Café Society"]


def test_a_row_leads_to_its_details_and_those_to_other_rows(page):
    assert texts(page, ".words > *") == ["red tape", HOSTILE]
    page.locator(".words button").click()
    assert texts(page, ".details h3, .details p, tr[aria-current=true] button") == [
        "red tape",
        "red tape",
        "paperwork",
    ]
    page.locator("td button").nth(1).click()
    assert texts(page, ".details :is(h4, p, mark, cite)") == [HOSTILE] * 4
    page.locator("td button").nth(3).click()
    assert texts(page, ".details code") == [r"addcomp examples RUN 'rock '\''n'\'' roll'"]


def test_the_keyboard_alone_reaches_the_rows_and_moves_on_the_map(page):
    page.get_by_role("searchbox").focus()
    for key in ["Tab"] * 5 + ["Enter"]:
        page.keyboard.press(key)
    assert page.inner_text(".details h3") == "hot dog"
    for key in ["Escape"] + ["Tab"] * 5:
        page.keyboard.press(key)
    assert focused(page) == "Café Society"
    for key in "ArrowRight", "ArrowDown", "Enter":
        page.keyboard.press(key)
    assert page.inner_text(".details h3") == "red tape"


def test_zooming_in_gives_crowded_terms_their_names(page):
    assert "rock 'n' roll" not in texts(page, ".map button")
    page.get_by_role("button", name="Zoom in").click(click_count=2)
    assert texts(page, ".map button") == list(TYPES)


def test_on_a_phone_the_details_open_over_the_page_and_close(page):
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.locator(".details").is_hidden()
    page.locator("td button").nth(1).click()
    box = page.locator(".details").bounding_box()
    assert (box["width"], box["y"] + box["height"]) == pytest.approx((320, 600))
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("button", name="Close").click()
    assert page.locator(".details").is_hidden()


def test_a_run_s_report_opens_with_its_terms(open_page, run):
    pairs = [f"{first} {second}" for first, second, *_ in map(str.split, TOPICS.values())]
    find_terms(run, keep=[*IDIOMS.values(), *pairs, "king crown"], theory=True)
    embed(run, dim=10)
    write_report(run)
    page = open_page(run / "report.html")
    assert texts(page, "h2")[:3] == ["Summary", "Terms", "Bias"]
    assert "bound" not in page.inner_text("#summary")
    assert "addcomp examples RUN '" in page.inner_text("#summary")
    page.locator("#terms").get_by_role("searchbox").fill("hot dog")
    page.locator("#terms .map").get_by_role("button", name="hot dog", exact=True).click()
    assert texts(page, ".details mark") == ["hot dog"] * 4
    nearest, *_, expected = (
        set(words.locator("*").all_text_contents()) for words in page.locator(".words").all()
    )
    assert len(nearest & set(TOPICS["food"].split())) > 4
    assert expected < set(TOPICS["animal"].split())


def test_a_cut_list_of_terms_says_so(run, monkeypatch):
    find_terms(run, keep=["king crown", "hot dog"])
    whole = terms.section(RunStore.open(run)).parts[0]
    monkeypatch.setattr(terms, "_MOST_LISTED", 1)
    cut = terms.section(RunStore.open(run)).parts[0]
    assert ("Only the best" in whole.note, "Only the best" in cut.note) == (False, True)
    assert (whole.more, cut.more) == (0, len(whole.rows) - 1)


def test_a_comparison_shows_the_evidence_from_both_corpora(open_page, run, tmp_path):
    swapped = {"crown": "anchor", "anchor": "crown"}
    documents = [[[swapped.get(w, w) for w in line] for line in each] for each in topical_documents(seed=1)]
    count_corpus(
        write_corpus(tmp_path / "new.txt", documents), tmp_path / "new", format="tokens", kinds="word"
    )
    compare_runs(run, tmp_path / "new", to=tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    assert set(texts(page, "#shifted td button")[:2]) == set(swapped)
    page.locator("#shifted td").get_by_role("button", name="crown", exact=True).click()
    old, new = texts(page, "#shifted .words")
    assert ("king" in old, "ship" in new) == (True, True)
    assert texts(page, "#shifted mark") == ["crown"] * 6
