import json
from collections import defaultdict

import numpy as np
import pytest
import pytrec_eval

from addcomp_spark import InputError, count_corpus, evaluate, search_queries
from addcomp_spark.evaluation.retrieval import ndcg
from tests.support import TOPICS, topical_documents


def write_records(file, texts):
    file.write_text("".join(f"{json.dumps({'_id': id_, 'text': text})}\n" for id_, text in texts.items()))


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("beir"), np.random.default_rng(0)
    texts = [" ".join(map(" ".join, document[:8])) for document in topical_documents(120)]
    write_records(folder / "corpus.jsonl", {f"d{number}": text for number, text in enumerate(texts)})
    write_records(folder / "queries.jsonl", {topic: words[:40] for topic, words in TOPICS.items()})
    grades = {
        topic: {f"d{number}": int(rng.integers(4)) for number in range(first, 126, len(TOPICS))}
        for first, topic in enumerate(list(TOPICS)[:-1])
    }
    lines = [f"{query}\t{id_}\t{grade}\n" for query, own in grades.items() for id_, grade in own.items()]
    (folder / "qrels").mkdir()
    (folder / "qrels/test.tsv").write_text("".join(["query-id\tcorpus-id\tscore\n", *lines]))
    count_corpus(folder / "corpus.jsonl", folder / "run", kinds=["word"], min_count=5)
    return folder, grades


def trec_eval(grades, rankings):
    scores = pytrec_eval.RelevanceEvaluator(grades, {"ndcg_cut.10"}).evaluate(rankings)
    return np.mean([own["ndcg_cut_10"] for own in scores.values()])


@pytest.mark.parametrize("seed", range(20))
def test_ndcg_is_that_of_trec_eval(seed):
    rng = np.random.default_rng(seed)
    found, judged = (list(map(str, rng.permutation(25)[: rng.integers(1, 20)])) for _ in range(2))
    grades = {document: int(rng.integers(-1, 4)) for document in judged}
    ranking = {document: float(-rank) for rank, document in enumerate(found)}
    assert ndcg(found, grades) == pytest.approx(trec_eval({"q": grades}, {"q": ranking}))


def test_the_scores_are_those_of_trec_eval_on_the_batch(collection, tmp_path, addcomp):
    folder, grades = collection
    rows = {row["system"]: row for row in evaluate(folder / "run", folder)}
    assert list(rows) == ["both", "words", "vectors", "BM25"]
    for by in "both", "words", "vectors":
        search_queries(folder / "run", folder / "queries.jsonl", tmp_path / by, by=by)
        rankings = defaultdict(dict)  # By rank, since trec_eval orders equal scores its own way.
        for query, _, document, rank, _, _ in map(str.split, (tmp_path / by).read_text().splitlines()):
            rankings[query][document] = -float(rank)
        assert rows[by]["score"] == pytest.approx(trec_eval(grades, rankings))
        assert rows[by]["low"] < rows[by]["score"] < rows[by]["high"]
    assert "nDCG@10" in addcomp("evaluate", folder / "run", folder).out


@pytest.mark.parametrize(
    "lines, message",
    [
        ("sea\tother\t1", "judges none of the run's documents"),
        ("corpus-id\tscore\tquery-id\nother\t1\tsea", "judges none of the run's documents"),
        ("# Saved from a spreadsheet\nsea;other;1", "judges none of the run's documents"),
        ("query-id,corpus-id,score\nsea,other,1", "judges none of the run's documents"),
        ("sea 0 other 1", "judges none of the run's documents"),
        ("other\td1\t1", "judges none of the queries"),
        ("sea\td1\t1\nsea\td7\thigh", "whole number"),
    ],
)
def test_judgements_that_do_not_fit_are_refused(collection, tmp_path, lines, message):
    write_records(tmp_path / "queries.jsonl", {"sea": "ship"})
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels/test.tsv").write_text(lines)
    with pytest.raises(InputError, match=message):
        evaluate(collection[0] / "run", tmp_path)
