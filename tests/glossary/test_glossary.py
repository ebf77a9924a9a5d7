import csv
import json

import pytest

from addcomp_spark import InputError, build_glossary, count_corpus, find_terms
from addcomp_spark.corpus import splits
from addcomp_spark.engine.placement import COUNTING, SEARCHING
from addcomp_spark.glossary import tallies
from addcomp_spark.glossary.acronyms import definitions
from addcomp_spark.glossary.concepts import ConceptTally
from addcomp_spark.glossary.variants import key_hash, word_key
from addcomp_spark.glossary.words import WordTally

TEXTS = [
    "The rotor of a wind turbine sits on the nacelle. The tip-speed ratio (TSR) is the most useful figure.",
    "We measured the tip speed ratio of the wind turbines. The nacelle holds the gearbox and the generator.",
    "A wind turbine has a rotor. Its TSR is high when the rotor is fast, and the weather is good.",
    "The tip-speed ratio falls in a storm. Write to ada@example.org about the anemometer.",
    "It is a wind turbine. They saw the wind turbine. We have a wind turbine.",
    "They tested the 2,4-dinitrophenyl (DNP) coating at Marsh & Sons, and it was a good day for the people.",
]


def run_of(folder, texts=TEXTS, **options):
    folder.mkdir(exist_ok=True)
    (folder / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    count_corpus(folder / "in.jsonl", folder / "run", min_count=1, kinds="word", **options)
    return folder / "run"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return run_of(tmp_path_factory.mktemp("wind"))


def entries(run, **options):
    return {entry["headword"]: entry for entry in build_glossary(run, **options).to_pylist()}


def test_an_entry_has_its_variants_acronyms_counts_and_an_example(run):
    found = entries(run)
    ratio = found["tip-speed ratio"]
    assert (ratio["variants"], ratio["acronyms"]) == (["tip speed ratio"], ["TSR"])
    assert (ratio["count"], ratio["documents"]) == (3, 3)
    assert ratio["example"] == "We measured the tip speed ratio of the wind turbines."
    assert found["wind turbine"]["variants"] == ["wind turbines"]
    assert (found["rotor"]["count"], found["rotor"]["documents"]) == (3, 2)
    assert found["anemometer"]["count"] == 1
    assert not {"TSR", "the", "good", "people"} & set(found)
    assert list(entries(run, top=2)) == list(found)[:2]


def test_a_corpus_without_terms_has_no_entry(tmp_path):
    assert entries(run_of(tmp_path, ["1 2 3"])) == {}


def test_no_address_is_an_entry_or_stands_in_an_example(run):
    assert "example.org" not in str(entries(run))


def test_the_lists_of_the_user_apply(tmp_path):
    run = run_of(tmp_path)
    find_terms(run, keep=["people", "Marsh & Sons", "yaw drive"], drop=["nacelle", "wind turbines"])
    found = entries(run)
    assert [found[term]["count"] for term in ("people", "Marsh & Sons", "yaw drive")] == [1, 1, 0]
    assert not {"nacelle", "wind turbine"} & set(found)


def test_an_acronym_is_kept_or_dropped_by_itself(tmp_path):
    run = run_of(tmp_path)
    find_terms(run, keep=["TSR"], drop=["DNP"])
    found = entries(run)
    assert (found["TSR"]["count"], found["tip-speed ratio"]["acronyms"]) == (2, ["TSR"])
    assert "DNP" not in found and found["2,4-dinitrophenyl"]["acronyms"] == []


def test_an_acronym_is_an_entry_again_once_its_long_form_is_dropped(tmp_path):
    run = run_of(tmp_path)
    assert "TSR" not in entries(run)
    find_terms(run, drop=["tip-speed ratio"])
    assert entries(run).keys() & {"TSR", "tip-speed ratio"} == {"TSR"}


def test_past_the_limits_the_rarest_words_and_the_lowest_scores_go_but_no_kept_term(tmp_path, monkeypatch):
    run = run_of(tmp_path)
    find_terms(run, keep=["gearbox"])
    whole = entries(run)
    with monkeypatch.context() as patch:
        patch.setattr(tallies, "_BUCKETS_PER_SHARD", 1)
        patch.setattr(ConceptTally, "max_rows", 3)
        best = entries(run)
        assert list(best)[:2] == list(whole)[:2] and "anemometer" not in best and "gearbox" in best
        patch.undo()
        patch.setattr(tallies, "_BUCKETS_PER_SHARD", 1)
        patch.setattr(WordTally, "max_rows", 30)
        counts = {word: entry["count"] for word, entry in entries(run).items()}
    assert (counts["nacelle"], counts["gearbox"]) == (2, 1) and "anemometer" not in counts


def test_a_document_in_several_blocks_counts_once(tmp_path, monkeypatch):
    monkeypatch.setattr(splits, "CHUNK_BYTES", 6000)
    (tmp_path / "in").mkdir()
    for name in "a.txt", "b.txt":
        (tmp_path / "in" / name).write_text("\n".join([name, *TEXTS * 40]))
    count_corpus(tmp_path / "in", tmp_path / "run", min_count=1, kinds="word")
    assert len(list((tmp_path / "run/tokens").iterdir())) > 2
    ratio = entries(tmp_path / "run")["tip-speed ratio"]
    assert (ratio["count"], ratio["documents"]) == (240, 2)


def test_an_acronym_that_is_a_common_word_is_no_synonym(addcomp, tmp_path):
    run = run_of(tmp_path, [*TEXTS, "It is a secure electronic transaction (SET)."])
    assert entries(run)["secure electronic transaction"]["acronyms"] == ["SET"]
    addcomp("glossary", run, "--to", tmp_path / "out.synonyms")
    assert "transaction" not in (tmp_path / "out.synonyms").read_text()


def test_a_common_word_in_brackets_is_no_acronym(tmp_path):
    found = entries(run_of(tmp_path, [*TEXTS, "It is a carrus (car) with few revolutions per minute (rpm)."]))
    assert (found["carrus"]["acronyms"], found["revolutions per minute"]["acronyms"]) == ([], ["rpm"])


def test_a_heading_is_no_headword_and_the_table_shows_few_variants(addcomp, tmp_path):
    forms = ["WIND-TURBINE NACELLES"] * 4 + ["wind turbine nacelle"] * 2
    forms += ["wind turbine nacelles", "windturbine nacelle"]
    run = run_of(tmp_path, [*TEXTS, *(f"It is the {form}." for form in forms)])
    assert entries(run)["wind turbine nacelle"]["variants"][-1] == "WIND-TURBINE NACELLES"
    printed = addcomp("glossary", run).out
    assert "(+1)" in printed and "NACELLES" not in printed


def test_blocks_and_buckets_change_no_count(tmp_path, monkeypatch):
    def counts(run):
        return {word: (entry["count"], entry["documents"]) for word, entry in entries(run).items()}

    whole = counts(run_of(tmp_path / "whole", TEXTS * 40))
    monkeypatch.setattr(splits, "CHUNK_BYTES", 6000)
    parts = run_of(tmp_path / "parts", TEXTS * 40)
    assert len(list((parts / "tokens").iterdir())) > 2
    assert counts(parts) == whole


def test_executors_find_what_the_driver_does(run, spark, monkeypatch):
    expected = entries(run)
    monkeypatch.setattr(COUNTING, "local_limit", 0)
    monkeypatch.setattr(SEARCHING, "local_limit", 0)
    assert entries(run, spark=spark) == expected


def test_another_run_is_the_reference(run, tmp_path):
    general = run_of(tmp_path, ["The rotor of a fan is the most useful part, and the rotor is on it."] * 50)
    found = entries(run, reference=general)
    assert "rotor" in entries(run) and "rotor" not in found and "tip-speed ratio" in found
    with pytest.raises(InputError, match="itself"):
        build_glossary(run, reference=run)


def test_a_language_without_frequencies_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none for 'cy'.*--reference"):
        build_glossary(run_of(tmp_path, ["Mae hi'n braf."], language="cy"))


def test_the_files(run, addcomp, tmp_path):
    for ending in "csv", "txt", "synonyms":
        addcomp("glossary", run, "--to", tmp_path / f"out.{ending}")
    rows = {row["headword"]: row for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())}
    assert rows["tip-speed ratio"]["variants"] == "tip speed ratio"
    assert {"rotor", "tip speed ratio", "TSR"} <= set((tmp_path / "out.txt").read_text().splitlines())
    synonyms = set((tmp_path / "out.synonyms").read_text().splitlines())
    assert {"tip-speed ratio, tip speed ratio, tsr", r"2\,4-dinitrophenyl, dnp"} <= synonyms
    assert "--overwrite" in addcomp("glossary", run, "--to", tmp_path / "out.txt", status=2).err
    assert ".synonyms" in addcomp("glossary", run, "--to", tmp_path / "out.doc", status=2).err
    assert "tip speed ratio" in addcomp("glossary", run).out


def test_it_is_scored_against_a_list(run, addcomp, tmp_path):
    addcomp("glossary", run, "--to", tmp_path / "all.txt")
    (tmp_path / "right.txt").write_text("rotor\nwind turbine\nnacelle\nyaw drive\n")
    rows = json.loads(addcomp("evaluate", run, "--glossary", tmp_path / "right.txt", "--json").out)
    precision = 4 / len((tmp_path / "all.txt").read_text().splitlines())
    f1 = 2 * precision * 0.75 / (precision + 0.75)
    assert [row["score"] for row in rows] == pytest.approx([precision, 0.75, f1])


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en", ["wind turbine", "wind-turbines", "windturbine", "Wind Turbine's"]),
        ("en", ["tumour haemoglobin fibres", "tumor hemoglobin fiber"]),
        ("fr", ["générateur éolien", "générateurs éoliens", "Generateur Eolien"]),
        ("nl", ["windsnelheid", "windsnelheden"]),
    ],
)
def test_variants_have_one_key(language, forms):
    assert len({key_hash(word_key(word, language) for word in form.split()) for form in forms}) == 1


@pytest.mark.parametrize("words", ["poets pets", "poetry petrie", "aero eros", "shoes shes"])
def test_other_words_have_other_keys(words):
    assert len({word_key(word, "en") for word in words.split()}) == 2


@pytest.mark.parametrize(
    ("sentence", "pairs"),
    [
        (
            "The left ventricular ejection fraction (LVEF) fell.",
            [("LVEF", "left ventricular ejection fraction")],
        ),
        ("We use AC (alternating current) here.", [("AC", "alternating current")]),
        ("It rose (relative risk [RR], 0.6).", [("RR", "relative risk")]),
        ("It is rare (myotonic dystrophy, DM).", [("DM", "myotonic dystrophy")]),
        ("The Organization of American States (OAS) met.", [("OAS", "Organization of American States")]),
        ("We used in situ hybridization (ISH).", [("ISH", "in situ hybridization")]),
        ("In Greece the sport was called helkustinda (Greek: a game).", []),
        ("It is the South African airline Comair (South Africa).", []),
        ("Tasks were given to the ECB by Regulation (EU) No 1024.", []),
        ("A three-dimensional (3D) view", [("3D", "three-dimensional")]),
        ("It was high (P < 0.05) in cells (see above) of mice (n = 4).", []),
    ],
)
def test_definitions_of_acronyms(sentence, pairs):
    assert list(definitions(sentence)) == pairs
