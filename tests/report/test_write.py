import json
from xml.etree import ElementTree

from PIL import Image

import addcomp_spark
from addcomp_spark import measure_bias, write_report
from tests.support import TOPICS


def headings(page):
    return page.locator("h2").all_text_contents()


def test_the_page_shows_the_stages_that_the_run_has(open_page, run):
    write_report(run)
    page = open_page(run / "report.html")
    assert headings(page) == ["Summary", "Bias", "Word order", "Phrases", "Corpus"]
    summary = measure_bias(run)[0]
    assert f"For {summary['within']:.1%} of {summary['phrases']:,} frequent" in page.inner_text("#bias")
    assert "The Mechanism of Additive Composition" in page.inner_text("#bias")
    assert "addcomp terms RUN" in page.inner_text("#summary")
    page.get_by_role("searchbox").fill("hot dog")
    assert page.locator(".listing td").nth(1).inner_text() == str(
        addcomp_spark.open_run(run).count("hot dog", kind="ordered")
    )


def test_every_later_stage_adds_its_section(open_page, spark, run, tmp_path):
    royal, sea = (TOPICS[topic].split() for topic in ("royal", "sea"))
    (tmp_path / "pairs.txt").write_text("".join(f"king {w} {w in royal:d}\n" for w in royal[1:] + sea))
    (tmp_path / "analogies.txt").write_text(": royal\nking queen prince princess\nking crown duke court\n")
    addcomp_spark.rank_phrases(run)
    addcomp_spark.diagnose(run)
    addcomp_spark.embed(run, method="svd", dim=10)
    addcomp_spark.evaluate(run, tmp_path / "pairs.txt")
    addcomp_spark.explain_paraphrase(run, "king crown", "queen")
    addcomp_spark.explain_analogy(run, "king queen prince princess", dim=10)
    addcomp_spark.explain_analogies(run, tmp_path / "analogies.txt", dim=10)
    addcomp_spark.simulate("mhpy", draws=20_000, run=run)
    write_report(run)
    page = open_page(run / "report.html")
    expected = "Summary,Evaluation,Bias,Word order,Phrases,Embeddings,Theory,Simulations,Analogies,Corpus"
    assert headings(page) == expected.split(",")
    titles = " ".join(page.locator("h3").all_text_contents())
    assert all(f"(Figure {number})" in titles for number in (5, 6, 7, 8, 9, 10, 13, 15))
    assert "On pairs.txt, default scores ρ = 0.8" in page.inner_text("#summary")
    assert "addcomp similar" in page.locator("code").all_text_contents()
    first = addcomp_spark.rank_phrases(run, top=1)["phrase"][0].as_py()
    assert page.locator(".listing td").first.inner_text() == first


def test_figures_come_in_each_format(addcomp, run, tmp_path):
    options = "--figures", tmp_path / "out", "--figure-format", "png,svg,pdf", "--json"
    written = json.loads(addcomp("report", run, *options).out)["figures"]
    assert sorted(written) == sorted(map(str, (tmp_path / "out").iterdir()))
    assert len(written) == 9
    assert Image.open(tmp_path / "out/bias.png").size == (2400, 960)
    assert ElementTree.parse(tmp_path / "out/order-ln.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "out/order-sqrt.pdf").read_bytes().startswith(b"%PDF")


def test_the_page_is_written_again_only_when_the_run_has_changed(addcomp, run):
    addcomp("report", run)
    assert "already done" in addcomp("report", run).err
    measure_bias(run, transforms="xlnx", schemes="ordinary")
    addcomp("report", run)
    assert "F = xlnx" in (run / "report.html").read_text()


def test_another_file_is_never_replaced(addcomp, run, tmp_path):
    (tmp_path / "thesis.html").write_text("mine")
    for file in (tmp_path / "thesis.html", run / "manifest.json", tmp_path):
        assert "is not a report" in addcomp("report", run, "--to", file, status=2).err
    assert "is a file" in addcomp("report", run, "--figures", tmp_path / "thesis.html", status=2).err
    assert (tmp_path / "thesis.html").read_text() == "mine"
