import csv
import json
from collections import Counter
from itertools import pairwise

import pytest

from addcomp_spark import InputError, evaluate, open_run, reproduce
from addcomp_spark.reproduction.datasets import find_datasets
from tests.support import sentences_of, write_corpus

HEADER = "participant type group input1 input2 input3 input4 score\n"
PAIRS = [
    "king crown queen throne 7",
    "ship anchor hot dog 2",
    "white house red unicorn 3",
    "cat soup tax law 1",
]
PAIRS += ["dog tail wolf fur 6"]
ANALOGIES = "king queen prince princess\nship sail horse tail\n"


@pytest.fixture(scope="module")
def command(documents, tmp_path_factory):
    """The corpus has "kings" as well as "king", so that its lemmas differ from its surface forms."""
    folder = tmp_path_factory.mktemp("reproduce")
    write_corpus(folder / "corpus.txt", [*documents[:120], [["kings", "crown"]] * 20])
    (folder / "sets").mkdir()
    rows = [f"p{rater} adjectivenouns 0 {pair}\n" for rater in range(3) for pair in PAIRS]
    (folder / "sets/phrase_similarities.txt").write_text(HEADER + "".join(rows))
    (folder / "sets/questions-words.txt").write_text(f": family\n{ANALOGIES}")
    options = "--format", "tokens", "--min-count", 8, "--datasets", folder / "sets"
    return "reproduce", folder / "corpus.txt", "--out", folder / "run", *options


@pytest.fixture(scope="module")
def out(spark, command):
    reproduce(command[1], command[3], datasets=command[-1], format="tokens", min_count=8)
    return command[3]


def read_csv(file):
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def test_every_figure_and_table_is_made_once(out, addcomp, command):
    figures = {f"figure-{n:02}.{suffix}" for n in range(4, 16) for suffix in ("png", "svg", "pdf")}
    assert {file.name for file in (out / "paper").iterdir()} >= figures | {f"table-0{n}.csv" for n in "4567"}
    assert "It is missing" not in (out / "paper.html").read_text()
    again = addcomp(*command, "--json")
    assert "..." not in again.err
    assert json.loads(again.out) == {"page": f"{out}/paper.html", "folder": f"{out}/paper", "missing": {}}


def test_one_run_has_surface_forms_and_the_other_lemmas(out):
    assert open_run(out).count("kings") == 20
    assert open_run(out / "lemmas").count("king") == open_run(out).count("king") + 20


def test_scores_stand_beside_the_papers(out, command):
    rows = {row["system"]: row for row in read_csv(out / "paper/table-06.csv")}
    scores = evaluate(out / "lemmas", command[-1] / "phrase_similarities.txt", embeddings="svd-sqrt")
    score = next(row["score"] for row in scores if row["section"] == "adjective-noun")
    assert rows["svd-sqrt"]["adjective-noun"] == f"{score:.3f}"
    assert rows["svd-sqrt"]["adjective-noun, paper"] == "0.479 ± 0.0018"
    assert rows["svd-ln (tensor)"]["adjective-noun"] != "–"
    row = next(row for row in read_csv(out / "paper/table-07.csv") if row["system"] == "svd-ln")
    assert (row["Google, paper"], row["MSR"]) == ("52.0 ± 0.36", "–")


def test_figure_14_counts_rare_and_unseen_phrases(out, documents):
    counts = Counter(
        " ".join(pair) for sentence in sentences_of(documents[:120]) for pair in pairwise(sentence)
    )
    phrases = [" ".join(pair.split()[at : at + 2]) for pair in PAIRS for at in (0, 2)]
    seen = [counts[phrase] + 20 * (phrase == "king crown") for phrase in phrases]
    (row,) = read_csv(out / "paper/figure-14.csv")
    assert row["0"] == f"{10 * seen.count(0)}%"
    assert row["1–9"] == f"{10 * sum(0 < count < 10 for count in seen)}%"


@pytest.mark.parametrize(
    "files, message",
    [
        ({"notes.txt": "", "google-phrase-analogies.txt": ANALOGIES}, "none of the paper's data sets"),
        ({"msr-1.txt": ANALOGIES, "msr-2.txt": ANALOGIES}, "look like the MSR data set"),
        ({"mitchell.txt": ANALOGIES}, "not a set for phrase similarity"),
    ],
)
def test_a_folder_of_data_sets_must_be_clear(tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        find_datasets(tmp_path, None)
