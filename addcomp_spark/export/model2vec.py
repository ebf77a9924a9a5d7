"""A folder that Model2Vec's ``StaticModel.from_pretrained`` loads.

It averages its tokens' rows, so each row is an entry's vector times its weight. Its tokenizer only comes near
the run's rules, takes the leftmost longest term, and passes over unknown words.
"""

import json
from typing import Any

import numpy as np
import safetensors.numpy

from addcomp_spark import progress
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.shrinking import own_gains, subset
from addcomp_spark.storage.location import Location
from addcomp_spark.text.rules import Rules, Tokenization

SUFFIX = ".model2vec"
FILES = _CONFIG, _TOKENIZER, _VECTORS = "config.json", "tokenizer.json", "model.safetensors"
# Its first call takes time with the square of their number: 4 s for these, and minutes for 200,000.
_MOST_TERMS = 30_000
# No word has a space in it, and no term starts with one.
_UNKNOWN = " [UNK]"
_LETTER = r"[\p{L}\p{M}\p{N}]"
_WORD = rf"(?:\p{{L}}\.){{2,}}(?!{_LETTER})|{_LETTER}+(?:(?:['._-]|(?<=\d)[,:/](?=\d)){_LETTER}+)*"


def with_best_terms(model: ModelData, most: int = _MOST_TERMS) -> ModelData:
    """With every word, and the terms whose own vectors gain the most."""
    words, terms = np.split(np.arange(len(model.entries)), [len(model.words)])
    kept = terms[np.argsort(-own_gains(model, terms, grams=0), kind="stable")[:most]]
    return subset(model, np.concatenate([words, np.sort(kept)]), grams=0, bits=model.vectors.bits)


def write_folder(folder: Location, model: ModelData) -> None:
    if model.rules.lemmatize or model.rules.segmenter:
        progress.log.warning(
            "Model2Vec cannot lemmatise or split unspaced scripts. Give it the words of `model.tokenize`."
        )
    rows = np.zeros((len(model.entries) + 1, model.vectors.dim), np.float32)
    np.multiply(model.vectors.codes, (model.weights * model.vectors.scales)[:, None], out=rows[:-1])
    config = {"model_type": "model2vec", "architectures": ["StaticModel"], "hidden_dim": model.vectors.dim}
    contents = {
        _CONFIG: json.dumps(config | {"normalize": True}, indent=1).encode(),
        _TOKENIZER: json.dumps(_tokenizer(model), ensure_ascii=False).encode(),
        _VECTORS: safetensors.numpy.save({"embeddings": rows}),
    }
    folder.make_folder()
    for name, data in contents.items():
        with (folder / name).create() as stream:
            stream.write(data)


def _tokenizer(model: ModelData) -> dict[str, Any]:
    """In the format of Hugging Face's tokenizers, whose added tokens are found before the text is split."""
    flags = {"single_word": True, "lstrip": False, "rstrip": False, "normalized": True, "special": False}
    is_raw = model.rules.tokenization is Tokenization.RAW
    words = {"type": "Split", "pattern": {"Regex": _WORD}, "behavior": "Removed", "invert": True}
    return {
        "version": "1.0",
        "added_tokens": [{"id": model.rows[term], "content": term, **flags} for term in model.terms],
        "normalizer": {"type": "Sequence", "normalizers": _normalizers(model.rules)},
        "pre_tokenizer": words if is_raw else {"type": "WhitespaceSplit"},
        "model": {
            "type": "WordLevel",
            "vocab": model.rows | {_UNKNOWN: len(model.entries)},
            "unk_token": _UNKNOWN,
        },
    }


def _normalizers(rules: Rules) -> list[dict[str, Any]]:
    steps: list[dict[str, Any]] = [{"type": "Replace", "pattern": {"Regex": r"\s+"}, "content": " "}]
    is_verbatim = rules.tokenization is Tokenization.VERBATIM
    if not is_verbatim:
        steps += [{"type": "NFKC"}, {"type": "Replace", "pattern": {"String": "’"}, "content": "'"}]
    if rules.lower_queries or not (is_verbatim or rules.keep_case):
        steps.append({"type": "Lowercase"})
    return steps
