import json
from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

import addcomp_spark
from addcomp_spark import compare_runs, count_corpus, measure_bias, write_report
from addcomp_spark.report.sections import bias
from addcomp_spark.storage.store import RunStore
from tests.report.browsing import assert_fits, look_up, texts
from tests.support import IDIOMS, TOPICS, topical_documents, write_corpus


def open_phrase(page, text):
    look_up(page, text)
    expect(page.locator("#answer h2")).to_have_text(text)


def test_the_page_shows_the_stages_that_the_run_has(open_page, run):
    write_report(run)
    page = open_page(run / "report.html")
    assert texts(page, "nav a") == ["Pairs", "Words", "Bias", "Word order", "Corpus"]
    page.get_by_role("link", name="Bias", exact=True).click()
    summary = measure_bias(run)[0]
    expect(page.locator("#bias")).to_contain_text(
        f"For {summary['within']:.1%} of {summary['phrases']:,} freq"
    )
    open_phrase(page, "hot dog")
    assert str(addcomp_spark.open_run(run).count("hot dog", kind="ordered")) in texts(page, "dd")


def test_the_bias_chart_names_a_pair_as_it_is_mostly_written(run):
    [figure, *_] = bias.section(RunStore.open(run)).parts
    names = figure.charts[0].points.names.to_pylist()
    assert set(IDIOMS.values()) <= set(names)


def test_every_later_stage_adds_its_section_and_each_fits_a_phone(open_page, run, tmp_path):
    royal, sea = (TOPICS[topic].split() for topic in ("royal", "sea"))
    (tmp_path / "pairs.txt").write_text("".join(f"king {w} {w in royal:d}\n" for w in royal[1:] + sea))
    (tmp_path / "analogies.txt").write_text(": royal\nking queen prince princess\nking crown duke court\n")
    pairs = [f"{first} {second}" for first, second, *_ in map(str.split, TOPICS.values())]
    addcomp_spark.find_terms(run, keep=[*IDIOMS.values(), *pairs, "king crown"], theory=True)
    addcomp_spark.rank_phrases(run)
    addcomp_spark.diagnose(run)
    addcomp_spark.embed(run, dim=10)
    addcomp_spark.embed(run, "svd", method="svd", dim=10)
    addcomp_spark.evaluate(run, tmp_path / "pairs.txt", embeddings="svd")
    addcomp_spark.explain_paraphrase(run, "king crown", "queen")
    addcomp_spark.explain_analogy(run, "king queen prince princess", dim=10)
    addcomp_spark.explain_analogies(run, tmp_path / "analogies.txt", dim=10)
    addcomp_spark.simulate("mhpy", draws=20_000, run=run)
    write_report(run)
    page = open_page(run / "report.html")
    expected = (
        "Terms,Map,Pairs,Words,Bias,Word order,Embeddings,Evaluation,Theory,Simulations,Analogies,Corpus"
    )
    assert texts(page, "nav a") == expected.split(",")
    titles = " ".join(page.locator("h3").all_text_contents())
    assert all(f"(Figure {number})" in titles for number in (5, 6, 7, 8, 9, 10, 13, 15))
    assert "On pairs.txt, svd scores ρ = 0.8" in page.locator("#evaluation").text_content()
    for title in expected.split(","):
        page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
        expect(page.locator("h2:visible")).to_have_text(title)
        for width in 360, 880:
            page.set_viewport_size({"width": width, "height": 640})
            assert_fits(page)
    open_phrase(page, "hot dog")
    assert texts(page, "mark") == ["hot dog"] * 3
    assert len(set(texts(page, ".right .panel:first-child a")) & set(TOPICS["food"].split())) > 4


def test_a_comparison_has_one_search_and_the_evidence_from_both_corpora(open_page, run, tmp_path):
    swapped = {"crown": "anchor", "anchor": "crown"}
    documents = [[[swapped.get(w, w) for w in line] for line in each] for each in topical_documents(seed=1)]
    corpus = write_corpus(tmp_path / "new.txt", documents)
    count_corpus(corpus, tmp_path / "new", format="tokens", kinds="word")
    compare_runs(run, tmp_path / "new", to=tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    assert set(texts(page, "td a")[:2]) == set(swapped)
    open_phrase(page, "crown")
    assert "king" in texts(page, ".left a")
    assert "ship" in texts(page, ".right a")
    assert texts(page, "mark") == ["crown"] * 6
    open_phrase(page, "senate")


def test_a_page_names_no_folder_above_the_corpus_and_no_address(documents, tmp_path):
    folder = tmp_path / "private-folder" / "corpus"
    folder.mkdir(parents=True)
    write_corpus(folder / "text.txt", [*documents[:20], [["mail", "ann@secret.org", "now"]] * 30])
    Image.new("RGB", (9, 9)).save(folder / "photo.png")
    count_corpus(folder, tmp_path / "run", format="tokens")
    measure_bias(tmp_path / "run")
    write_report(tmp_path / "run")
    html = (tmp_path / "run/report.html").read_text()
    assert "photo.png" in html
    assert '"mail"," […] now"' in html
    assert "private-folder" not in html
    assert "secret" not in html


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
