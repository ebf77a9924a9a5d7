"""Merging terms in new text: in Python, as a filter and on Spark."""

import gzip
import io
import json
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from chispa import assert_column_equality

from addcomp_spark import InputError, Segmenter, count_corpus, embed, find_terms, open_segmenter
from addcomp_spark.engine.text_columns import with_column_from_text
from addcomp_spark.model.term_matcher import written_forms
from addcomp_spark.text import boundaries
from addcomp_spark.text.pieces import PartReader
from addcomp_spark.text.rules import Rules, Tokenization

RAW = Rules(Tokenization.RAW)
CITY = Segmenter(RAW, {"new york": 5, "new york times": 7, "times square": 6}, with_column_from_text)


def highest_gain(words, gains):
    """By trying every segmentation."""
    if not words:
        return 0
    firsts = [" ".join(words[:size]) for size in range(1, len(words) + 1)]
    return max(
        gains.get(first, 0) + highest_gain(words[size:], gains)
        for size, first in enumerate(firsts, 1)
        if size == 1 or first in gains
    )


def test_the_segmentation_is_the_best_of_all():
    rng = np.random.default_rng(0)
    for _ in range(200):
        gains = {" ".join(rng.choice(list("ab"), rng.integers(2, 6))): rng.random() for _ in range(6)}
        words = rng.choice(list("ab"), rng.integers(0, 10)).tolist()
        units = Segmenter(RAW, gains).segment(" ".join(words))
        assert " ".join(units).split() == words
        assert sum(gains[unit] for unit in units if " " in unit) == pytest.approx(highest_gain(words, gains))


def test_the_longest_first_term_need_not_win():
    assert CITY.segment("New York Times Square") == ["new york", "times square"]
    assert CITY.segment("the New York Times") == ["the", "new york times"]


def test_no_term_crosses_a_break_or_a_paragraph_but_raw_text_may_be_wrapped():
    assert CITY.segment("new, york. New\n\nYork new\r\nyork") == ["new", "york", "new", "york", "new york"]
    tokenised = Segmenter(Rules(Tokenization.VERBATIM), CITY.gains)
    assert tokenised.segment("new\nyork new york .") == ["new", "york", "new york", "."]


def test_spans_are_places_in_the_text_as_it_was_given():
    text = "İ &amp; <b>NEW  YORK</b>, times\n\n“Times\u00a0Square”"
    found = [(term, text[start:end]) for term, start, end in pickle.loads(pickle.dumps(CITY)).spans(text)]
    assert found == [("new york", "NEW  YORK"), ("times square", "Times\u00a0Square")]
    with pytest.raises(InputError, match="as a string"):
        CITY.segment(["new", "york"])


def segmenter_of(*surfaces, rules=RAW):
    terms = [" ".join(rules.words(surface)) for surface in surfaces]
    return Segmenter(rules, dict.fromkeys(terms, 1), written=written_forms(terms, surfaces))


def merged(segmenter, text):
    return " ".join(unit.replace(" ", "_") for unit in segmenter.segment(text))


def test_british_and_american_spellings_are_variants():
    segmenter = segmenter_of("organised crime", "labor market", "data center", "trade unions")
    text = "organized crime, labour markets, data-centre, a trade union"
    assert merged(segmenter, text) == "organized_crime labour_markets data_centre a trade union"


def test_hyphenated_plural_and_possessive_variants_are_found():
    segmenter = segmenter_of("New York", "supply chain", "long-term care", "United States", "known artist")
    text = "New York’s supply-chain, New York-based supply chains and long term care"
    assert (
        merged(segmenter, text) == "new_york's supply_chain new_york-based supply_chains and long_term_care"
    )
    assert [text[start:end] for _, start, end in segmenter.spans(text)][:3] == [
        "New York",
        "supply-chain",
        "New York",
    ]
    assert segmenter.spans("a united state, a well-known artist") == []
    french = segmenter_of("énergie éolienne", rules=Rules(Tokenization.RAW, language="fr"))
    assert merged(french, "les énergies éoliennes") == "les énergies_éoliennes"


@pytest.mark.parametrize("is_abbreviation", [True, False])
def test_a_term_crosses_only_its_own_punctuation_whatever_the_splitter_knows(monkeypatch, is_abbreviation):
    monkeypatch.setattr(boundaries, "is_abbreviation", lambda *_: is_abbreviation)
    surfaces = "B cells", "vitamin D deficiency", "Reg. Z", "St Louis", "Marsh & Sons", "TCP/IP stack"
    segmenter = segmenter_of(*surfaces, "Washington, D.C.", rules=Rules(Tokenization.RAW))
    assert segmenter.spans("Plan B. Cells lack vitamin D. Deficiency hit Marsh, sons") == []
    assert (
        segmenter.joined("Reg. Z, St. Louis, Marsh &amp; Sons' TCP/IP stack in Washington, D.C. today")
        == "Reg._Z, St._Louis, Marsh_&amp;_Sons' TCP/IP_stack in Washington,_D.C. today"
    )


@pytest.mark.parametrize(
    ("text", "is_merged"),
    [
        ("He moved to the U.S. Open land was cheap there.", False),
        ("The family settled in the U.S. Army officers greeted the children.", False),
        ("Later, we flew to D.C. United fans had come too.", False),
        ("She won the U.S. Open twice.", True),
        ("The U.S. Open final was close.", True),
        ("He said the U.S. Army band was loud.", True),
        ("Members of the U.S. Army band were there.", True),
        ("The men who served in the U.S. Army were paid.", True),
        ("He served in the U.S. Army and was paid.", True),
        ("A church dedicated to St. Mary was built.", True),
    ],
)
def test_the_stop_of_a_term_may_end_a_sentence(text, is_merged):
    segmenter = segmenter_of("U.S. Open", "U.S. Army", "D.C. United", "St. Mary")
    assert bool(segmenter.spans(text)) == ("_" in merged(segmenter, text)) == is_merged


@pytest.mark.parametrize("options", [{}, {"keep_case": True}, {"language": "tr"}, {"version": 1}])
def test_the_short_cuts_for_plain_words_give_the_same_parts(options):
    rules = Rules(Tokenization.RAW, **options)
    reader, rng = PartReader(rules, stops_are_parts=True), np.random.default_rng(0)
    for _ in range(2000):
        piece = "".join(rng.choice([*'aI1-("“.,;:!?)”', "St", "cats"], rng.integers(1, 6)))
        parts = [part[:2] for part in reader.located[piece]]
        assert list(zip(*reader.of_piece[piece], strict=True)) == parts, piece


def test_joining_a_long_line_takes_about_the_memory_of_segmenting_it():
    line, peaks = "The New York Times, &amp; its <i>old</i> office. " * 3000, []
    for merge in CITY.segment, CITY.joined:
        merge(line[:100])
        tracemalloc.start()
        merge(line)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0]


def test_terms_of_a_tokenised_corpus_are_found_in_raw_text():
    segmenter = segmenter_of(
        "natural gas", "u.s. army", rules=Rules(Tokenization.VERBATIM, lower_queries=True)
    )
    assert (
        merged(segmenter, "(Natural gas), U.S. Army. natural, gas")
        == "(natural_gas), u.s._army. natural, gas"
    )


def test_joining_changes_nothing_else():
    text = 'New\tYork <i class="a">New</i> <b id="c">York</b>;  new  york-based'
    assert CITY.joined(text) == 'New\tYork <i class="a">New</i>_<b id="c">York</b>;  new_york-based'
    pytest.importorskip("icu4py")
    chinese = segmenter_of("自然语言处理", rules=Rules(Tokenization.RAW, language="zh", segmenter="icu"))
    assert chinese.joined("他们喜欢自然语言处理。") == "他们喜欢自然_语言_处理。"


def test_words_without_terms_are_those_of_the_rules():
    rng, signs = np.random.default_rng(0), [*"aB-'’s.,& \t\n<>", "St", "<b>", "&amp;", "é"]
    for tokenization in Tokenization:
        segmenter = segmenter_of(rules=Rules(tokenization))
        for _ in range(300):
            text = "".join(rng.choice(signs, 8)).replace("\t", " ")
            assert segmenter.segment(text) == segmenter.rules.words(text), text


def test_segmenting_needs_no_heavy_library():
    code = (
        "import sys, addcomp_spark.model.segmenter; print(*{'pyspark', 'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_a_dataframe_gets_segments_and_spans(spark):
    rows = [("In New York.", ["in", "new york"], [("new york", 3, 11)]), ("", [], []), (None, None, None)]
    schema = "text string, words array<string>, places array<struct<term: string, start: int, end: int>>"
    frame = CITY.with_spans(CITY.with_segments(spark.createDataFrame(rows, schema), "text"), "text")
    assert_column_equality(frame, "segments", "words")
    assert_column_equality(frame, "spans", "places")


@pytest.fixture
def segment(shared_prose, addcomp, monkeypatch):
    def call(data, *options, status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        return addcomp("segment", shared_prose, *options, status=status)

    return call


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_filter_gives_a_line_for_each_line(segment, encoding):
    printed = segment("A black hole, Martin Luther King.\r\n\r\nBlack, hole é".encode(encoding))
    assert printed == ("a black_hole martin_luther_king\n\nblack hole é\n", "")


def test_the_filters_other_forms(segment):
    text = b"The Bill of Rights, a black hole!\n"
    assert segment(text, "--as-written", "--joiner", "+").out == "The Bill+of+Rights, a black+hole!\n"
    assert segment(text, "--type", "name").out == "the bill_of_rights a black hole\n"
    assert json.loads(segment(text, "--json").out)["spans"][1] == {
        "term": "black hole",
        "start": 22,
        "end": 32,
    }
    assert "line 2" in segment(b"fine\ncaf\xe9\n", status=2).err
    assert segment(b"caf\xe9\n", "--encoding", "cp1252").out == "café\n"


def test_a_structured_file_gives_a_line_for_each_document(segment, tmp_path):
    records = [{"text": "It is black. Hole in a black hole."}, {"text": "By and large."}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    segment(b"", tmp_path / "in.jsonl", "--to", tmp_path / "out.gz")
    assert (
        gzip.decompress((tmp_path / "out.gz").read_bytes())
        == b"it is black hole in a black_hole\nby_and_large\n"
    )
    assert "--overwrite" in segment(b"", "--to", tmp_path / "out.gz", status=2).err


FILES = {
    "table.txt": ("text, a\nblack hole, b\n", "text, a\nblack_hole, b\n"),
    "returns.txt": ("a\rblack hole\r\nb\n", "a\rblack_hole\r\nb\n"),
    "mac.txt": ("a\rblack hole\r", "a\nblack_hole\n"),
    "empty.txt": ("", ""),
    "blank.txt": ("\n\n", "\n\n"),
    "rows.csv": ('id,text\n1,\n,\n3,"A  b.\nBlack hole"\n4,👍\n', "\n\nA  b. Black_hole\n👍\n"),
    "rows.jsonl": (
        '{"text": "a"}\n{"text": null}\n{"id": 1}\n{"text": "black hole"}\n',
        "a\n\n\nblack_hole\n",
    ),
    "page.html": ("<p>A black <img> hole. A black hole<img>.<p>End", "A black hole. A black_hole . End\n"),
    "wiki": ('<doc id="1">\n</doc>\n<doc id="2">\nA black formula_1 hole\n</doc>\n', "\nA black hole\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_each_line_or_record_gives_one_line(segment, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name][0].encode())
    segment(b"", tmp_path / name, tmp_path / name, "--as-written", "--to", tmp_path / "out")
    assert (tmp_path / "out").read_bytes().decode() == FILES[name][1] * 2


def test_offsets_are_into_the_records_own_text(segment):
    text = "It rose.  It fell. &amp; A black hole."
    row = json.loads(segment(json.dumps({"text": text}).encode(), "--format", "jsonl", "--json").out)
    assert row["text"] == text
    assert [text[span["start"] : span["end"]] for span in row["spans"]] == ["black hole"]


def test_wrapped_lines_are_joined_only_if_asked(segment):
    assert segment(b"a black\nhole\n\nb\n").out == "a black\nhole\n\nb\n"
    assert segment(b"a black\nhole\n\nb\n", "--format", "wrapped").out == "a black_hole\nb\n"


def test_a_line_past_the_limit_is_refused(segment, monkeypatch):
    monkeypatch.setattr("addcomp_spark.corpus.decoding.MAX_LINE_BYTES", 100)
    assert "limit" in segment(b"a " * 100, status=2).err


def test_a_kept_term_is_counted_and_merged_with_its_punctuation(tmp_path):
    (tmp_path / "in.txt").write_text("Marsh & Sons sells it. We left Marsh & Sons. The TCP/IP stack is old.")
    count_corpus(tmp_path / "in.txt", run := tmp_path / "run", min_count=1, kinds="word")
    terms = find_terms(run, keep=["Marsh & Sons", "TCP/IP stack", "it we"]).to_pylist()
    assert {term["surface"]: term["count"] for term in terms} == {
        "Marsh & Sons": 2,
        "TCP/IP stack": 1,
        "it we": 0,
    }
    assert open_segmenter(run).joined("Marsh & Sons: marsh, sons") == "Marsh_&_Sons: marsh, sons"


def test_a_model_merges_as_its_run_does(prose_run, addcomp, tmp_path):
    find_terms(prose_run, keep=["black/hole"])
    embed(prose_run, dim=8)
    addcomp("export", prose_run, "--to", model := tmp_path / "prose.addcomp")
    (tmp_path / "in.txt").write_text("The tumor necrosis factor.\n")
    addcomp("segment", model, tmp_path / "in.txt", "--to", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "the tumor_necrosis_factor\n"
    assert open_segmenter(model).written == open_segmenter(prose_run).written == {"black hole": "black/hole"}
    with pytest.raises(InputError, match="name its run"):
        open_segmenter(model, top=1)
