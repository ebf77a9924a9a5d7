import json
from dataclasses import replace

import numpy as np
import pytest
from model2vec import StaticModel
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from addcomp_spark import InputError
from addcomp_spark.loading import standalone_model
from addcomp_spark.model.lengths import unit
from addcomp_spark.text.rules import Rules, Tokenization
from tests.model.made import made_contents

MORE_WORDS = ["mrs", "l'", "coeur", "1,000", "don't", "well-known", "ılık", "οδος", "at&t", "c++"]
RAW = [
    "The New York Times",
    "a Think\n tank.",
    "think, tank (think\n\ntank)",
    "“The U.S. policy”—U.S policy (café)",
    "a_b nan",
    "think<York> <br>the <nan>policy</nan>",
    "(Mrs. York, Mrs, York, Mrs . York",
    "a new think tank",  # The leftmost term is not the best.
    "Don’t: 1,000 well‐known AT&T c++ ΟΔΟΣ",
    "the " * 700 + "tank",
    "",
]


def model_with(rules):
    data = made_contents(extra_words=len(MORE_WORDS) + 2)
    words = data.words[: -len(MORE_WORDS) - 2] + MORE_WORDS
    terms, gains = ["mrs york", "new think", *data.terms], np.append([3, 2], data.gains)
    return standalone_model(replace(data, rules=rules, words=words, terms=terms, gains=gains))


@pytest.mark.parametrize(
    "rules, texts",
    [
        (Rules(Tokenization.RAW), RAW),
        (Rules(Tokenization.RAW, language="fr"), ["L'cœur, l’york", "new york"]),
        (Rules(Tokenization.RAW, language="tr"), ["ILIK TİMES"]),
        (Rules(Tokenization.RAW, version=1), ["Mrs. York don’t think tank"]),
        (Rules(Tokenization.SEGMENTED), ["Think , tank Think Tank"]),
        (Rules(Tokenization.VERBATIM), ["the think  tank", "think\ntank", "a_b u.s."]),
    ],
)
def test_model2vec_gives_known_words_and_terms_our_vectors(tmp_path, rules, texts):
    ours = model_with(rules)
    assert not ours.guessed(" ".join(texts))
    ours.export(tmp_path / "m.model2vec")
    theirs = StaticModel.from_pretrained(tmp_path / "m.model2vec")
    np.testing.assert_allclose(theirs.encode(texts), ours.encode(texts), atol=1e-5)
    # It finds no entry inside a longer word, and passes over words that it does not know.
    np.testing.assert_allclose(theirs.encode(["new yorkers"]), ours.encode(["new"]), atol=1e-5)


def test_the_modules_of_sentence_transformers_give_the_same(tmp_path):
    """It averages the rows of all ids, the unknown one too, and then normalises."""
    ours, folder = model_with(Rules(Tokenization.RAW)), tmp_path / "m.model2vec"
    ours.export(folder)
    modules = json.loads((folder / "modules.json").read_text())
    assert [module["type"].rpartition(".")[2] for module in modules] == ["StaticEmbedding", "Normalize"]
    rows, tokenizer = (
        load_file(folder / "model.safetensors")["embeddings"],
        Tokenizer.from_file(str(folder / "tokenizer.json")),
    )
    sums = np.array([rows[each.ids].sum(axis=0) for each in tokenizer.encode_batch(RAW)])
    np.testing.assert_allclose(unit(sums), ours.encode(RAW), atol=1e-5)


@pytest.mark.parametrize("option", [{"lemmatize": "en"}, {"segmenter": "icu"}])
def test_rules_that_the_format_cannot_hold_are_refused(tmp_path, option):
    with pytest.raises(InputError, match="Model2Vec cannot"):
        model_with(Rules(Tokenization.RAW, **option)).export(tmp_path / "m.model2vec")
    assert not list(tmp_path.iterdir())
