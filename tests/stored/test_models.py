"""A model that a release has written answers the same in every later one. The files are never made anew."""

import json
from pathlib import Path

import pytest

from addcomp_spark import load_model

ANSWERS = json.loads(Path(__file__).with_name("model-answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_answers_as_it_did(name):
    model = load_model(Path(__file__).with_name(name))
    for text, answer in ANSWERS[name].items():
        assert model.segment(text) == answer["segments"]
        assert model.encode(text).tolist() == pytest.approx(answer["vector"], abs=1e-5)
        assert model.similar(text, top=1)[0]["text"] == answer["nearest"]
        if "document" in answer:
            assert model.encode_document(text).tolist() == pytest.approx(answer["document"], abs=1e-5)
