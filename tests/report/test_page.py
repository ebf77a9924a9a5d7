"""The page in a real browser, on documents made up for the purpose."""

import io

import numpy as np
import pyarrow as pa
import pytest
from PIL import Image

from addcomp_spark.report.content import Chart, Document, Figure, Listing, Panel, Points, Section, Table
from addcomp_spark.report.drawing import figure_file, picture, thin
from addcomp_spark.report.page import render

HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "&amp; <!--",
    r"$\frac$ 日本",
]
COLUMNS = [("phrase", "phrase", ""), ("count", "count", ","), ("bias", "bias", ".2f")]


def scatter(names, x, y, title="chart"):
    return Figure("dots", title, "", [Chart(title, "x", "y", points=Points(x, y, pa.array(names)))])


def write(folder, *parts, text="text"):
    file = folder / "page.html"
    file.write_bytes(render(Document(text, text, [Section("one", text, text, parts, [text])]), "0"))
    return file


def column(page, number=1):
    return page.locator(f".listing td:nth-child({number})").all_text_contents()


@pytest.mark.parametrize("width", [1280, 320])
def test_hovering_over_a_drawn_point_names_it(open_page, tmp_path, width):
    place = np.arange(len(HOSTILE), dtype=float)
    page = open_page(write(tmp_path, scatter(HOSTILE, place, place**2)))
    page.set_viewport_size({"width": width, "height": 900})
    image = page.locator(".chart img")
    pixels = np.asarray(Image.open(io.BytesIO(image.screenshot())).convert("RGB")).astype(int)
    ys, xs = np.nonzero(pixels[..., 2] - pixels[..., 0] > 60)  # The points are all that is blue.
    box, named = image.bounding_box(), []
    for spot in np.argsort(xs)[[0, -1]]:
        page.mouse.move(box["x"] + int(xs[spot]), box["y"] + int(ys[spot]))
        named.append(page.locator("#tip").inner_text())
    assert named == [f"{HOSTILE[0]}\nx 0, y 0", f"{HOSTILE[-1]}\nx 3, y 9"]
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    assert page.locator("#tip").is_hidden()


def test_the_listing_is_searched_sorted_and_extended(open_page, tmp_path):
    rows = [{"phrase": f"Word {n}", "count": 50 * n, "bias": None if n == 9 else n / 4} for n in range(40)]
    page = open_page(write(tmp_path, Listing("all", COLUMNS, rows)))
    assert len(column(page)) == 15
    page.get_by_role("button", name="Show more").click()
    assert len(column(page)) == 40
    page.get_by_role("searchbox").fill("  word  3")
    assert column(page) == ["Word 3", *(f"Word {n}" for n in range(30, 40))]
    page.get_by_role("searchbox").fill("9")
    page.get_by_role("button", name="count").click()
    assert column(page, 2) == ["1,950", "1,450", "950", "450"]
    for expected in (["9.75", "7.25", "4.75", "–"], ["4.75", "7.25", "9.75", "–"]):
        page.get_by_role("button", name="bias").click()
        assert column(page, 3) == expected


def test_corpus_text_is_shown_as_text(open_page, tmp_path):
    rows, text = [{"phrase": phrase, "count": 1, "bias": np.nan} for phrase in HOSTILE], " ".join(HOSTILE)
    figure = scatter(HOSTILE, np.arange(4), np.arange(4), text)
    parts = figure, Listing(text, COLUMNS, rows), Table(text, COLUMNS, rows, text)
    page = open_page(write(tmp_path, *parts, text=text))
    assert page.locator("td:first-child").all_text_contents() == HOSTILE * 2
    assert {*page.locator("h1, #one h2, h3, h4, dd").all_text_contents(), page.title()} == {text}
    assert page.locator("img").count() == 1
    assert figure_file(figure, "pdf").startswith(b"%PDF")


def test_264_000_long_phrases_stay_under_10_mb(open_page, tmp_path):
    rng, size = np.random.default_rng(0), 264_000
    names = [f"достопримечательность{number} необыкновенная" for number in range(size)]
    figure = scatter(names, rng.random(size), rng.standard_normal(size))
    rows = [{"phrase": name, "count": 1000, "bias": 1 / 3} for name in names]
    example = {"before": "я" * 5000, "match": "я", "after": "<" * 5000, "file": None, "document": None}
    details = dict.fromkeys(range(size), (Panel("uses", examples=[example] * 4),))
    listing = Listing("all", COLUMNS, rows, "Export the rest.", details=details)
    file = write(tmp_path, *[figure] * 3, listing, listing)
    assert file.stat().st_size < 10_000_000
    text = open_page(file).inner_text("main")
    assert "of 264,000 rows. Export the rest." in text
    assert "names are thinned" in text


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
