"""The peers. Each runs as ``python -m benchmarks.peers NAME TEXT OUT MIN_COUNT CORES [FOLDER]``."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from addcomp_spark.counting.kinds import DEFAULT_WINDOW

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

DIMENSIONS = 200
TERMS_MIN_COUNT = 10


def glove(text: Path, out: Path, min_count: int, cores: int, binaries: str) -> None:
    """Stanford GloVe's counter, with the memory that its own demo gives it. It has one thread."""
    window = "-window-size", DEFAULT_WINDOW, "-distance-weighting", 0, "-symmetric", 1
    _glove_program(binaries, out, "vocab_count", ["-min-count", min_count], text, "vocab.txt")
    options = ["-vocab-file", "vocab.txt", "-memory", 4, *window]
    _glove_program(binaries, out, "cooccur", options, text, "counts.bin")


def glove_vectors(text: Path, out: Path, min_count: int, cores: int, binaries: str) -> None:
    """Its counter and then its trainer, with the settings of our method glove. It writes vectors.txt."""
    glove(text, out, min_count, cores, binaries)
    _glove_program(binaries, out, "shuffle", ["-memory", 4], out / "counts.bin", "shuffled.bin")
    files = "-input-file", "shuffled.bin", "-vocab-file", "vocab.txt", "-save-file", "vectors"
    options = [*files, "-threads", cores, "-vector-size", DIMENSIONS, "-x-max", 10, "-iter", 15]
    _glove_program(binaries, out, "glove", options, Path(os.devnull), "glove.log")


def _glove_program(binaries: str, out: Path, name: str, options: list[Any], source: Path, sink: str) -> None:
    command = [str(Path(binaries) / name), "-verbose", "0", *map(str, options)]
    with source.open("rb") as stdin, (out / sink).open("wb") as stdout:
        subprocess.run(command, stdin=stdin, stdout=stdout, cwd=out, check=True)


def gensim(text: Path, out: Path, min_count: int, cores: int) -> None:
    from gensim.models import Word2Vec

    skip_gram = {"sg": 1, "negative": 5, "sample": 1e-4, "epochs": 5, "window": DEFAULT_WINDOW}
    model = Word2Vec(
        corpus_file=str(text), vector_size=DIMENSIONS, min_count=min_count, workers=cores, **skip_gram
    )
    model.wv.save_word2vec_format(str(out / "vectors.bin"), binary=True)


def phrases(text: Path, out: Path, min_count: int, cores: int) -> None:
    """gensim's Phrases, which has one thread."""
    from benchmarks.terms import ranked, two_passes

    (out / "terms.txt").write_text("\n".join(ranked(two_passes(text, TERMS_MIN_COUNT))), encoding="utf-8")


def explode(text: Path, out: Path, min_count: int, cores: int) -> None:
    from addcomp_spark import context_pairs

    pairs = context_pairs(_sentences(text, cores), "word", min_count=min_count)
    pairs.groupBy("s", "context").count().write.parquet(str(out / "counts"))


def mllib(text: Path, out: Path, min_count: int, cores: int) -> None:
    """One epoch, which is its default."""
    from pyspark.ml.feature import Word2Vec

    sentences = _sentences(text, cores)  # The estimator needs a session.
    sizes: dict[str, Any] = {"vectorSize": DIMENSIONS, "minCount": min_count, "windowSize": DEFAULT_WINDOW}
    model = Word2Vec(inputCol="tokens", numPartitions=cores, **sizes).fit(sentences)
    with (out / "vectors.txt").open("w", encoding="utf-8") as file:
        for word, vector in model.getVectors().toLocalIterator():
            print(word, *(f"{value:.6g}" for value in vector.toArray()), file=file)


def _sentences(text: Path, cores: int) -> DataFrame:
    """In a session tuned for work inside the JVM, which the product's own is not."""
    from pyspark.sql import SparkSession
    from pyspark.sql import functions as F

    settings: dict[str, Any] = {"spark.driver.memory": "8g", "spark.sql.shuffle.partitions": 16 * cores}
    settings |= {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
    spark = SparkSession.builder.master(f"local[{cores}]").config(map=settings).getOrCreate()
    return spark.read.text(str(text)).where("value != ''").select(F.split("value", " ").alias("tokens"))


PEERS: dict[str, Callable[..., None]] = {
    peer.__name__: peer for peer in (glove, glove_vectors, explode, gensim, mllib, phrases)
}

if __name__ == "__main__":
    name, text, out, min_count, cores, *more = sys.argv[1:]
    Path(out).mkdir()
    PEERS[name](Path(text), Path(out), int(min_count), int(cores), *more)
