"""Finding one's way round a file in a real browser: the search, addresses, the keyboard and the map."""

import numpy as np
import pytest
from playwright.sync_api import expect

from addcomp_spark.report.content import Listing, Page, Panel, Section, TermMap
from addcomp_spark.report.page import render
from tests.report.browsing import assert_fits, assert_focus_in_sight, look_up, texts

HOSTILE = "</script><img src=x onerror=alert(1)>"
SPELLINGS = {"civil war": "Civil War", "łódź": "Łódź", "il-2": "Il-2", "café society": "Café Society"}
COUNTS = {"world peace": 900, "peace": 20, "civil war veteran": 800, "red tape": 7, "=1+1": 3, "__proto__": 2}
COUNTS |= dict.fromkeys([*SPELLINGS, HOSTILE], 50) | {f"word {number}": number for number in range(100)}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    rows = [
        {"term": term, "type": "name" if term in SPELLINGS else "term", "count": n}
        for term, n in COUNTS.items()
    ]
    rows = [row | {"bias": None if row["count"] == 9 else row["count"] / 4} for row in rows]
    columns = [("term", "term", ""), ("type", "type", ""), ("count", "count", ","), ("bias", "bias", ".2f")]
    example = dict.fromkeys(("before", "match", "after", "file", "document", "id", "title"), HOSTILE)
    details = {
        "civil war": [Panel("right", "Near", phrases=["red tape", "peace", "unlisted"])],
        "red tape": [Panel("top", text="It means paperwork.", verdict="idiomatic")],
        HOSTILE: [Panel("left", HOSTILE, HOSTILE, examples=[example])],
    }
    mapped = ["civil war", "łódź", "red tape", "peace"]
    positions = np.array([(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.9, 0.91)])
    sections = [
        Section("terms", "Terms", parts=[Listing("", columns, rows, name="terms", filter="type")]),
        Section("map", "Map", parts=[TermMap(mapped, ["name", "name", "term", "term"], lambda: positions)]),
    ]
    file = tmp_path_factory.mktemp("views") / "page.html"
    file.write_bytes(render(Page("title", "", sections, "It lists terms.", lambda: details, SPELLINGS)))
    return file


@pytest.fixture
def page(open_page, file):
    return open_page(file)


def heading(page):
    return page.locator("h2:visible")


def test_case_hyphens_quotes_and_accents_do_not_matter(page):
    typed = {"civil-war": "Civil War", '"civil war"': "Civil War", "lodz": "Łódź", "il 2": "Il-2"}
    for text, found in (typed | {" CAFE  society": "Café Society", "__proto__": "__proto__"}).items():
        look_up(page, text)
        expect(heading(page)).to_have_text(found)


def test_a_slip_gets_a_suggestion_and_an_absent_phrase_a_reason(page):
    for slip in "civl war", "civil wra", "civill war", "sivil war":
        look_up(page, slip)
        expect(page.locator(".problem")).to_contain_text(f"“{slip}” is not in this file. It lists terms.")
        assert texts(page, "#answer td a") == ["Civil War"]
    page.get_by_role("searchbox").fill("tyranny")
    expect(page.locator(".problem")).to_contain_text("It lists terms.")


def test_the_exact_match_comes_first(page):
    page.get_by_role("searchbox").fill("peace")
    assert texts(page, "#answer td a") == ["peace", "world peace"]


def test_back_returns_to_each_view_as_it_was(page):
    page.get_by_label("type").select_option("name")
    page.get_by_role("button", name="term", exact=True).click()
    page.get_by_role("link", name="Civil War").click()
    page.get_by_role("link", name="red tape").click()
    expect(page.locator(".answer")).to_have_text("idiomatic It means paperwork.")
    page.go_back()
    expect(heading(page)).to_have_text("Civil War")
    expect(page.locator(":focus")).to_have_text("red tape")
    page.go_back()
    page.reload()
    assert texts(page, "td a") == ["Café Society", "Civil War", "Il-2", "Łódź"]


def test_what_cannot_be_opened_in_full_is_marked(page):
    look_up(page, "civil war")
    expect(page.locator(".right .absent")).to_have_text("unlisted")
    page.locator(".right a.brief", has_text="peace").click()
    expect(page.locator("#answer")).to_contain_text("only these figures")
    assert texts(page, "dd") == ["term", "20", "5.00"]
    assert texts(page, ".phrases a") == ["world peace"]


def test_a_table_is_sorted_extended_and_downloaded(page):
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.locator(":focus")).to_have_text("word 4")
    assert_focus_in_sight(page)
    page.get_by_role("button", name="Show more").click()
    for first in "225.00", "0.00":
        page.get_by_role("button", name="bias").click()
        biases = texts(page, "td:last-child")
        assert (biases[0], biases[-1]) == (first, "–")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert len(lines) == len(COUNTS) + 1
    assert '"\'=1+1","term",3,0.75' in lines


def test_corpus_text_is_shown_as_text(page):
    look_up(page, HOSTILE)
    expect(heading(page)).to_have_text(HOSTILE)
    assert texts(page, "#answer :is(h3, mark, cite)") == [HOSTILE] * 3
    assert not page.locator("img").count()


def test_the_map_keeps_the_chosen_term_in_view_and_is_moved_by_keys_and_by_dragging(page):
    look_up(page, "red tape")
    page.get_by_role("link", name="on the map").click()
    page.get_by_role("button", name="Zoom in").click(click_count=2)
    chosen = page.locator(".map [aria-current=true]")
    expect(chosen).to_be_in_viewport()
    before = chosen.bounding_box()
    page.mouse.move(300, 500)
    page.mouse.down()
    page.mouse.move(400, 500, steps=4)
    page.mouse.up()
    assert chosen.bounding_box()["x"] == pytest.approx(before["x"] + 100, abs=1)
    chosen.press("ArrowUp")
    assert_focus_in_sight(page)
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("Łódź")


def test_nothing_is_cut_off_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 640})
    assert_fits(page)
    look_up(page, HOSTILE)
    expect(heading(page)).to_have_text(HOSTILE)
    assert_fits(page)
    assert_focus_in_sight(page)
