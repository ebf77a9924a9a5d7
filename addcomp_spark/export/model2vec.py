"""A folder that Model2Vec's ``StaticModel`` and ``SentenceTransformer`` load.

Both average their tokens' rows, so each row is an entry's vector times its weight. The tokenizer is a unigram
model, which picks the tokens whose scores add up to the most. With a term's gain as its score, and 0 for a
word, it merges the same terms as we do. A token has a space at each end, so it cannot match part of a word.
"""

import json
from typing import Any

import numpy as np
import safetensors.numpy

from addcomp_spark.export.normalizers import normalizers
from addcomp_spark.model.data import ModelData

SUFFIX = ".model2vec"
FILES = _CONFIG, _MODULE_LIST, _TOKENIZER, _VECTORS = (
    "config.json",
    "modules.json",
    "tokenizer.json",
    "model.safetensors",
)
_UNKNOWN = "[UNK]"
_MODULES = [
    {"idx": 0, "name": "0", "path": ".", "type": "sentence_transformers.models.StaticEmbedding"},
    {"idx": 1, "name": "1", "path": "1_Normalize", "type": "sentence_transformers.models.Normalize"},
]


def folder_files(data: ModelData) -> dict[str, bytes]:
    config = {
        "model_type": "model2vec",
        "architectures": ["StaticModel"],
        "hidden_dim": data.vectors.dim,
        "normalize": True,
        "max_length": None,
    }
    texts = {_CONFIG: config, _MODULE_LIST: _MODULES, _TOKENIZER: _tokenizer(data)}
    rows = np.zeros((len(data.entries) + 1, data.vectors.dim), np.float32)  # The last is for unknown words.
    np.multiply(data.vectors.codes, (data.weights * data.vectors.scales)[:, None], out=rows[:-1])
    files = {name: json.dumps(value, ensure_ascii=False).encode() for name, value in texts.items()}
    return files | {_VECTORS: safetensors.numpy.save({"embeddings": rows})}


def _tokenizer(data: ModelData) -> dict[str, Any]:
    """In the format of Hugging Face's tokenizers."""
    tokens = [f" {entry.replace(' ', '  ')} " for entry in data.entries]
    scores = [0.0] * len(data.words) + data.gains.tolist()
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Sequence", "normalizers": normalizers(data)},
        "model": {
            "type": "Unigram",
            "vocab": [*zip(tokens, scores, strict=True), (_UNKNOWN, 0.0)],
            "unk_id": len(tokens),
        },
    }
