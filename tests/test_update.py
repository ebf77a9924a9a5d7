"""An updated run equals a fresh one, keeps what the user typed, and keeps its vectors in their space."""

import shutil

import numpy as np
import pytest

from addcomp_spark import (
    InputError,
    count_corpus,
    embed,
    find_terms,
    load_model,
    measure_bias,
    open_embedding,
    open_run,
    search_documents,
    update,
)
from addcomp_spark.storage.store import RunStore
from tests.storage.toy import identities
from tests.support import assert_same_tables, topical_documents, write_corpus

TEXTS = ["the king and the queen", "a ship in the storm", "bread and cheese"]
DIM = 5  # The corpus has six topics, so any further dimension would hold only noise.
SETTINGS = {"format": "tokens", "min_count": 9, "window": 4}
EMBEDDINGS = {"default": {}, "svd": {"method": "svd"}, "glove": {"method": "glove", "scheme": "nearfar"}}


def build(corpus, run):
    count_corpus(corpus, run, phrases=["castle duke"], **SETTINGS)
    measure_bias(run, transforms="pmi")
    find_terms(run, max_words=3, keep=["hot dog soup"], drop=["red wolf"])


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """The corpus as it is now, and the run before the update and after it."""
    folder, documents = tmp_path_factory.mktemp("update"), topical_documents(138, seed=3)
    corpus, old, new = folder / "corpus", folder / "old", folder / "new"
    corpus.mkdir()
    for name, some in {"same": slice(108), "changed": slice(108, 114), "gone": slice(114, 120)}.items():
        write_corpus(corpus / f"{name}.txt", documents[some])
    build(corpus, old)
    for name, options in EMBEDDINGS.items():
        embed(old, name, dim=DIM, **options)
    search_documents(old, "king")
    (corpus / "gone.txt").unlink()
    write_corpus(corpus / "changed.txt", documents[111:114] + documents[120:126])
    write_corpus(corpus / "added.txt", documents[126:])
    count_corpus(corpus, shutil.copytree(old, new), update=True)
    return corpus, old, new


@pytest.fixture(scope="module")
def fresh(runs, tmp_path_factory):
    build(runs[0], run := tmp_path_factory.mktemp("fresh") / "run")
    return run


def test_the_tables_equal_a_fresh_runs_with_the_same_settings_and_corrections(runs, fresh):
    _, old, new = runs
    assert_same_tables(new, fresh)
    assert open_run(new).table("lexicon") != open_run(old).table("lexicon")
    for name in "terms", "kept_terms", "dropped_terms":
        assert open_run(new).table(name) == open_run(fresh).table(name)
    documents = [open_run(run).table("documents").sort_by("id") for run in (new, fresh)]
    assert documents[0] == documents[1]
    assert open_run(new).info(verify=True)["faults"] == []


@pytest.mark.parametrize("name", EMBEDDINGS)
def test_every_embedding_is_renewed_in_its_space(runs, name):
    old, new = (open_embedding(run, name) for run in runs[1:])
    assert new.data.counts[0] > old.data.counts[0]
    assert (new.dim, new.data.space) == (DIM, old.data.space)
    assert np.sum(old.encode(TEXTS) * new.encode(TEXTS), axis=1).min() > 0.9
    if name != "glove":  # "castle duke" is listed, and so is projected when it is asked for.
        for phrase in "white house", "castle duke":
            assert old.vector(phrase, natural=True) @ new.vector(phrase, natural=True) > 0.8


def test_search_finds_the_new_documents_and_not_the_old(runs):
    assert RunStore.open(runs[2]).has("search")
    ids = search_documents(runs[2], "king", top=200)["id"].to_pylist()
    assert {id_.partition(".")[0] for id_ in ids} == {"added", "changed", "same"}


def test_repeating_the_update_changes_nothing_and_tells_the_cosine(runs, addcomp):
    corpus, _, new = runs
    before, cosine = identities(new), RunStore.open(new).stats("embeddings/default")["alignment"]
    assert f"mean cosine of {cosine:.3f}" in addcomp("count", corpus, "--out", new, "--update").out
    assert identities(new) == before and 0.9 < cosine < 1


def test_until_its_end_an_update_leaves_the_old_run(runs, tmp_path, monkeypatch):
    corpus, old, _ = runs
    run = shutil.copytree(old, tmp_path / "run")
    before = identities(run)

    def query_and_stop(*_):
        assert open_run(run).count("the") == open_run(old).count("the")
        assert load_model(run).similar("king") == load_model(old).similar("king")
        raise KeyboardInterrupt

    monkeypatch.setattr(update, "_renew_embeddings", query_and_stop)
    with pytest.raises(KeyboardInterrupt):
        count_corpus(corpus, run, update=True)
    assert identities(run) == before
    assert RunStore.open(run).manifest == RunStore.open(old).manifest


def test_a_separate_run_can_be_aligned_to_a_models_file(runs, fresh, tmp_path):
    reference = load_model(runs[1])
    reference.export(file := tmp_path / "old.addcomp")
    assert embed(fresh, dim=DIM, seed=1)["space"] != reference.data.space
    with pytest.raises(InputError, match="--overwrite"):
        embed(fresh, dim=DIM, seed=1, align_to=file)
    with pytest.raises(InputError, match="have 5 dimensions"):
        embed(fresh, dim=9, align_to=file)
    assert embed(fresh, dim=DIM, seed=1, align_to=file, overwrite=True)["alignment"] > 0.9
    find_terms(fresh, keep=["king crown"])  # The embedding is renewed for the new term, in the same space.
    embed(fresh, dim=DIM, seed=1)
    aligned = load_model(fresh)
    assert aligned.data.space == reference.data.space
    assert np.sum(aligned.encode(TEXTS) * reference.encode(TEXTS), axis=1).mean() > 0.9
