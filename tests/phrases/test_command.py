import json

import pytest

from addcomp_spark import blended_vector, explain_phrase, find_terms, load_model, open_run, rank_phrases
from tests.support import IDIOMS, TOPICS

# Hot dog occurs among foods, and so does hot.
VERDICTS = {"white house": "idiomatic", "red wolf": "idiomatic", "hot dog": "partly"}


@pytest.fixture
def listing(addcomp, ranked):
    return lambda *options: json.loads(addcomp("phrases", ranked, *options, "--json").out)


@pytest.mark.parametrize("kind", ["ordered", "unordered"])
def test_the_idioms_come_first_in_their_usual_order(listing, kind):
    rows = listing("--kind", kind, "--top", 3)
    assert {row["phrase"]: row["verdict"] for row in rows} == VERDICTS


def test_filters_combine(listing):
    expected = [
        row
        for row in listing("--top", 0)
        if row["count"] >= 20 and "dog" in (row["s"], row["t"]) and row["verdict"] == "literal"
    ]
    assert expected
    assert listing("--min-count", 20, "--word", "dog", "--verdict", "literal", "--top", 0) == expected


@pytest.mark.parametrize(("key", "is_rising"), [("count", False), ("compositionality", True)])
def test_a_sort_starts_at_the_end_of_interest(listing, key, is_rising):
    values = [row[key] for row in listing("--sort", key, "--top", 0) if row[key] is not None]
    assert values == sorted(values, reverse=not is_rising)
    assert [row[key] for row in listing("--sort", key, "--reverse")] == values[::-1][:30]


def test_the_table_shows_the_sort_key_and_says_when_it_is_empty(addcomp, ranked):
    assert "corrected_bias" in addcomp("phrases", ranked, "--sort", "corrected_bias").out
    assert "No phrase" in addcomp("phrases", ranked, "--min-count", 10**6).out


def test_a_file_gets_every_row_and_is_replaced_only_on_request(addcomp, ranked, tmp_path):
    file = tmp_path / "phrases.txt"
    addcomp("phrases", ranked, "--to", file)
    assert file.read_text().splitlines() == rank_phrases(ranked)["phrase"].to_pylist()
    assert "--overwrite" in addcomp("phrases", ranked, "--to", file, status=2).err
    addcomp("phrases", ranked, "--to", file, "--top", 3, "--overwrite")
    assert set(file.read_text().splitlines()) == set(IDIOMS.values())


def test_the_answer_opens_with_the_verdict_and_shows_both_kinds_of_neighbours(addcomp, ranked):
    printed = addcomp("phrases", ranked, "white", "house").out
    assert printed.startswith("white house: idiomatic\n")
    assert printed == addcomp("terms", ranked, "white house").out
    answer = explain_phrase(ranked, "white house")
    own, composed = (
        {row["text"] for row in answer[key][:3]} for key in ("neighbours", "composed_neighbours")
    )
    assert all(set(text.split()) <= set(TOPICS["state"].split()) for text in own)
    assert any(set(text.split()) <= set(TOPICS["home"].split()) for text in composed)


def test_each_figure_has_one_value_and_the_weight_is_the_models(ranked):
    [term] = find_terms(ranked, word="hot dog").to_pylist()
    answer = explain_phrase(ranked, "hot dog")
    for kind in "ordered", "unordered":
        [row] = [row for row in rank_phrases(ranked, kind=kind).to_pylist() if row["phrase"] == "hot dog"]
        for name in ("verdict", "count", "bias", "bound", "noise", "compositionality", "weight"):
            assert row[name] == term[name] == answer[name]
    stored = open_run(ranked).table("embeddings/default/terms").to_pylist()
    assert answer["weight"] == next(row["weight"] for row in stored if row["term"] == "hot dog") > 0


def test_a_phrase_that_the_model_composes_has_no_weight(ranked):
    model, answer = load_model(ranked), explain_phrase(ranked, "the king of")
    assert answer["weight"] == 0
    assert model.encode("the king of") == pytest.approx(model.encode("the king of", composed=True))


def test_the_blended_vector_takes_that_weight(ranked):
    run, weight = open_run(ranked), explain_phrase(ranked, "hot dog")["weight"]
    natural = run.vector("hot dog", kind="ordered", transform="sqrt")
    composed = run.composed_vector("hot dog", scheme="nearfar", transform="sqrt")
    assert blended_vector(ranked, "hot dog") == pytest.approx(weight * natural + (1 - weight) * composed)


def test_an_explanation_names_the_contexts_that_composing_gets_wrong(listing, ranked):
    found = listing("white house", "--top", 3)
    assert {row["context"] for row in found["under_predicted"]} <= set(TOPICS["state"].split())
    assert {row["context"] for row in found["over_predicted"]} <= set(TOPICS["home"].split())
    assert len(found["under_predicted"]) == len(found["over_predicted"]) == 3
    assert all(row["in_phrase"] > max(row["in_s"], row["in_t"]) for row in found["under_predicted"])


def test_the_evidence_shows_that_noise_swells_the_bias(listing, addcomp, ranked):
    overall = listing("--evidence")["noise"][-1]
    assert overall["denoised_bias"] < overall["bias"]
    assert f"{overall['denoised_bias']:.3f}" in addcomp("phrases", ranked, "--evidence").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["house"], "use --word"),
        (["white huose"], "Near spellings: house"),
        (["king onion"], "never occurs"),
        (["--word", "white house"], "one word"),
        (["--word", ""], "one word"),
        (["--top=-1"], "--top"),
        (["--evidence", "--transform", "cube"], "cube"),
        (["--transform", "ln"], "addcomp bias"),
        (["--to", "phrases.xlsx"], "shows no format"),
        (["white house", "--evidence"], "one thing at a time"),
    ],
)
def test_bad_input_gets_one_message(addcomp, ranked, options, message):
    assert message in addcomp("phrases", ranked, *options, status=2).err
