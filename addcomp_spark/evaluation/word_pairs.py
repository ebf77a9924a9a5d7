"""Table 5 for an embedding: the word pairs that are nearest to the paper's eight phrases."""

from addcomp_spark.evaluation.paper import TABLE_5
from addcomp_spark.model.queries import Neighbours, open_embedding
from addcomp_spark.storage.locate import PathLike

_NEIGHBOURS = 8


def table_5(run: PathLike, embedding: str | None = None) -> dict[str, Neighbours]:
    """A phrase with a word outside the lexicon has no neighbours."""
    vectors = open_embedding(run, embedding)
    return {
        phrase: vectors.similar(phrase, among="pairs", top=_NEIGHBOURS) if phrase in vectors else []
        for phrase in TABLE_5
    }
