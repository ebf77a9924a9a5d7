"""Sentences a second on one core: a model of ours, its Model2Vec folder, or a pretrained transformer.

    python benchmarks/sentences.py NAME.addcomp sentences.txt
    python benchmarks/sentences.py sentence-transformers/all-MiniLM-L6-v2 sentences.txt

The file has a sentence on each line. The second command needs the package sentence-transformers, and may
run in another environment.
"""

import argparse
import os
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

# Both sides encode so many other sentences first, which builds what they build lazily.
_WARM_UP = 100


def encoder(name: str) -> Callable[[list[str]], object]:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    if name.endswith(".addcomp"):
        return import_module("addcomp_spark").load_model(name).encode
    if name.endswith(".model2vec"):
        return import_module("model2vec").StaticModel.from_pretrained(name).encode
    return import_module("sentence_transformers").SentenceTransformer(name, device="cpu").encode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("sentences", type=Path)
    args = parser.parse_args()
    sentences = list(dict.fromkeys(args.sentences.read_text(encoding="utf-8").splitlines()))
    encode, timed = encoder(args.model), sentences[_WARM_UP:]
    words = sum(len(sentence.split()) for sentence in timed)
    encode(sentences[:_WARM_UP])
    for which in ("first pass", "second pass"):
        started = time.process_time()
        encode(timed)
        seconds = time.process_time() - started
        print(f"{which}: {len(timed) / seconds:,.0f} lines and {words / seconds:,.0f} words a CPU second")


if __name__ == "__main__":
    main()
