"""The page in a real browser, on documents made up for the purpose."""

import io

import numpy as np
import pyarrow as pa
import pytest
from PIL import Image
from playwright.sync_api import expect

from addcomp_spark.report.content import Chart, Figure, Listing, Page, Panel, Points, Section, Table
from addcomp_spark.report.drawing import figure_file, picture, thin
from addcomp_spark.report.page import render
from tests.report.browsing import texts

HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "&amp; <!--",
    r"$\frac$ 日本",
]
COLUMNS = [("phrase", "phrase", ""), ("count", "count", ","), ("bias", "bias", ".2f")]


def scatter(names, x, y, title="chart"):
    return Figure("dots", title, "", [Chart(title, "x", "y", points=Points(x, y, pa.array(names)))])


def write(folder, *parts, text="text", details=None):
    file = folder / "page.html"
    file.write_bytes(
        render(Page(text, text, [Section("one", text, text, parts, [text])], text, lambda: details or {}))
    )
    return file


@pytest.mark.parametrize("width", [1280, 360])
def test_a_drawn_point_opens_its_phrase_by_pointer_and_by_keys(open_page, tmp_path, width):
    x = np.arange(len(HOSTILE), dtype=float)
    page = open_page(write(tmp_path, scatter(HOSTILE, x, x**2)))
    page.set_viewport_size({"width": width, "height": 900})
    image = page.locator(".chart img")
    pixels = np.asarray(Image.open(io.BytesIO(image.screenshot())).convert("RGB")).astype(int)
    ys, xs = np.nonzero(pixels[..., 2] - pixels[..., 0] > 60)  # The points are all that is blue.
    box = image.bounding_box()
    page.mouse.click(box["x"] + int(xs.min()), box["y"] + int(ys[xs.argmin()]))
    expect(page.locator("#answer h2")).to_have_text(HOSTILE[0])
    page.go_back()
    page.locator(".marker").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#answer h2")).to_have_text(HOSTILE[1])
    assert texts(page, ".figures :is(dt, dd)") == ["x (chart)", "1", "y (chart)", "1"]


def test_corpus_text_is_shown_as_text(open_page, tmp_path):
    rows, text = [{"phrase": phrase, "count": 1, "bias": np.nan} for phrase in HOSTILE], " ".join(HOSTILE)
    figure = scatter(HOSTILE, np.arange(4), np.arange(4), text)
    parts = figure, Listing(text, COLUMNS, rows, name="all"), Table(text, COLUMNS, rows, text)
    page = open_page(write(tmp_path, *parts, text=text))
    assert texts(page, "td:first-child") == HOSTILE * 2
    assert set(texts(page, "h1, h2, h3, h4, .findings")) == {text}
    assert page.locator("img").count() == 1
    assert figure_file(figure, "pdf").startswith(b"%PDF")


def test_many_long_phrases_stay_under_10_mb_and_those_with_details_stay_listed(open_page, tmp_path):
    rng, size = np.random.default_rng(0), 50_000
    names = [f"достопримечательность{number} необыкновенная" for number in range(size)]
    figure = scatter(names, rng.random(size), rng.standard_normal(size))
    rows = [{"phrase": name, "count": count, "bias": 1 / 3} for count, name in enumerate(names)]
    example = {"document": "title"} | {
        "before": "я" * 5000,
        "match": "я",
        "after": "<" * 5000,
    }
    details = dict.fromkeys(names[:-1000:-1], (Panel("left", examples=[example] * 4),))
    listings = [Listing("", COLUMNS, rows, "Export the rest.", name=name) for name in "ab"]
    file = write(tmp_path, *listings, figure, details=details)
    assert file.stat().st_size < 10_000_000
    page = open_page(file)
    assert "of 50,000. Export the rest." in page.inner_text("main")
    page.get_by_role("button", name="count").first.click()
    expect(page.locator("td a:not(.brief)").first).to_have_text(names[-1])


def test_thinning_keeps_outliers_and_the_first_of_a_crowd():
    crowd = np.random.default_rng(0).normal(200, 5, (5000, 2))
    chosen = thin(np.vstack([crowd, [[10, 10], [np.nan, 1], [390, 20]]]), 100)
    assert 30 < len(chosen) <= 100
    assert {0, 5000, 5002} <= set(chosen)
    assert 5001 not in chosen


def test_drawing_leaves_the_callers_style_alone():
    import matplotlib

    chart = scatter(["a"], np.ones(1), np.ones(1)).charts[0]
    plain = picture(chart, 1).png
    with matplotlib.rc_context({"axes.facecolor": "black"}):
        assert picture(chart, 1).png == plain
        assert matplotlib.rcParams["axes.facecolor"] == "black"
