"""The served page in a real browser, on a phone's screen."""

import pytest
from playwright.sync_api import expect

from tests.report.browsing import assert_fits, assert_focus_in_sight, look_up, texts
from tests.serve.conftest import HOSTILE
from tests.support import TOPICS


@pytest.fixture
def page(open_page, server):
    page = open_page(f"http://127.0.0.1:{server.effective_port}/")
    page.set_viewport_size({"width": 360, "height": 640})
    return page


def settled(page, title):
    expect(page.locator("#answer[aria-busy=false] h2")).to_have_text(title, timeout=60_000)
    assert_fits(page)
    assert_focus_in_sight(page)


def test_a_phrase_leads_to_its_neighbours_and_documents_and_back(page):
    look_up(page, "hot-dog")
    settled(page, "hot dog")
    assert {"Sentences", "Trend by year", "Nearest in meaning", "Variants", "Collocates"} <= set(
        texts(page, "h3")
    )
    page.get_by_role("link", name="hot dogs", exact=True).click()
    settled(page, "hot dogs")
    page.locator("cite a").click()
    settled(page, HOSTILE)
    expect(page.locator(".passage mark").first).to_be_in_viewport()
    page.get_by_role("link", name="Earlier sentences").click()
    expect(page.locator(".passage").first).to_have_text("Line 0 is here.")
    for title in HOSTILE, "hot dogs", "hot dog":
        page.go_back()
        settled(page, title)


def test_a_pattern_lists_what_it_matches(page):
    look_up(page, "hot dog*")
    settled(page, "hot dog*")
    assert texts(page, ".right .panel:first-child td a") == ["hot dog", "hot dogs"]


def test_the_filter_stays_in_force_from_view_to_view(page, records):
    page.get_by_role("link", name="Documents").click()
    page.get_by_text("Filter:").click()
    page.locator("#filter").get_by_label("topic").select_option("home")
    page.get_by_role("button", name="Apply").click()
    at_home = {record["id"] for record in records if record["topic"] == "home"}
    page.get_by_label("Search the documents").fill("white")
    page.keyboard.press("Enter")
    settled(page, "Documents about “white”")
    assert set() < set(texts(page, "#answer td a")) <= at_home
    look_up(page, "white")
    settled(page, "white")
    assert set() < set(texts(page, "cite a")) <= at_home


def test_a_trend_leaves_a_gap_for_the_years_without_text(page):
    spans = page.evaluate(
        """() => {
          const columns = [{ key: "year" }, { key: "rate", digits: 0 }];
          const [bars] = barsOf({ columns, rows: [[1900, 1], [1910, 2], [1990, 0]], bars: "rate" });
          return [...bars.children].map(({ style }) => [style.left, style.width, style.height]);
        }"""
    )
    assert spans == [["0%", "10%", "50%"], ["10%", "10%", "100%"], ["90%", "10%", "0%"]]


def test_two_parts_are_compared_with_sentences_from_each(page):
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("group", name="This part").get_by_label("topic").select_option("sea")
    page.get_by_role("button", name="Compare").click()
    settled(page, "What differs")
    first = page.locator(".panel", has_text="Used more in this part").locator("td a").first
    word = first.text_content()
    assert word in TOPICS["sea"].split()
    first.click()
    settled(page, f"“{word}” in both parts")
    assert {text.lower() for text in texts(page, ".left mark")} == {word}
    page.get_by_role("link", name="Its verdict and neighbours").click()
    settled(page, word)
    expect(page.locator("#filter b")).to_have_text("all documents")
