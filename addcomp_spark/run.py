"""A stored run, by word."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from addcomp_spark.bias.stage import load_space
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.kinds import KINDS, SCHEMES
from addcomp_spark.counting.listed import can_be_target
from addcomp_spark.counting.reader import Counts
from addcomp_spark.engine.session import get_session
from addcomp_spark.errors import InputError, require_choice
from addcomp_spark.phrases.contexts import SCHEME
from addcomp_spark.phrases.single import Phrase
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.overview import overview
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.compositions import ADDITIVE
from addcomp_spark.vectors.natural import NORMALIZATIONS
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_HOW_TO_ADD = "If it occurs at all, `addcomp add-phrases` has it counted."
_VIEWED_TABLES = layout.LEXICON, layout.TARGETS, layout.BIAS, layout.DOCUMENTS, f"{layout.SEARCH}/vectors"


def open_run(path: PathLike, *, spark: SparkSession | None = None) -> Run:
    """A local run opens without Spark."""
    return Run(locate(path, spark))


class Run:
    """Counts, vectors and tables of a run. It serves wherever a run's path is asked for.

    Words and phrases are given as text, and are normalised as the corpus was.
    """

    def __init__(self, path: PathLike) -> None:
        self._opened = RunStore.open(path)
        self._read: Counts | None = None

    def __fspath__(self) -> str:
        return str(self._opened.root)

    def __repr__(self) -> str:
        return f"Run({self.__fspath__()!r})"

    def info(self, *, verify: bool = False) -> dict[str, Any]:
        """The settings, the sizes, what was skipped, the state of each stage, and the ``faults`` of files.

        ``verify`` reads every file. Without it, only missing files and wrong sizes are noticed.
        """
        return overview(self._store, verify=verify)

    def table(self, name: str) -> pa.Table:
        """A table by its folder, such as ``lexicon``, ``bias`` or ``targets/kind=ordered``."""
        return self._store.table(name.strip("/"))

    def dataframe(self, name: str, *, spark: SparkSession | None = None) -> DataFrame:
        """The same for Spark, which suits ``counts``. The files are checked first, in one pass."""
        store, name = RunStore.open(self._opened.root, spark), name.strip("/")
        files = [file.literal_uri for file in store.verified_files(name)]
        return get_session(spark).read.option("basePath", (store.root / name).uri).parquet(*files)

    def counts_by_word(self, *, spark: SparkSession | None = None) -> DataFrame:
        """``counts`` with words in place of ids. The columns are kind, s, t, context, label and count."""
        from addcomp_spark.counting.by_word import counts_by_word  # A local run opens without PySpark.

        tables = layout.COUNTS, layout.TARGETS, layout.LEXICON
        return counts_by_word(*(self.dataframe(name, spark=spark) for name in tables))

    def create_views(self, prefix: str = "", *, spark: SparkSession | None = None) -> dict[str, DataFrame]:
        """Temporary SQL views of the counts by word and of the other tables. They are returned by name."""
        if not re.fullmatch(r"\w*", prefix, re.ASCII):
            raise InputError(f"A prefix of views has only letters, digits and _, unlike {prefix!r}.")
        views = {prefix + layout.COUNTS: self.counts_by_word(spark=spark)}
        for name in _VIEWED_TABLES:
            if self._store.files(name):
                views[prefix + name.rpartition("/")[2]] = self.dataframe(name, spark=spark)
        for name, frame in views.items():
            frame.createOrReplaceTempView(name)
        return views

    def count(self, target: str, *, kind: str | None = None) -> int:
        """How often a word or a phrase occurs. A bigram's kind is ``unordered`` unless you say so."""
        if found := self._other_phrase(target, kind):
            return found.count
        kind, id_ = self._find(target, kind)
        return int(self._counts.targets(kind, listed=True).counts[id_])

    def contexts(self, target: str, *, kind: str | None = None) -> pa.Table:
        """The columns context, label and count, most frequent first."""
        if found := self._other_phrase(target, kind):
            kind, row = SCHEME.phrase, found.contexts[[0]]
        else:
            kind, id_ = self._find(target, kind)
            row = self._counts.matrix(kind, listed=True).rows([id_])
        lexicon = self._counts.lexicon
        labels, words = np.divmod(row.indices, len(lexicon))
        names = pa.array(KINDS[kind].labels, pa.string())
        columns = {"context": lexicon.words.take(words), "label": names.take(labels), "count": row.data}
        return pa.table(columns).sort_by([("count", "descending")])

    def vector(
        self, target: str, *, kind: str | None = None, transform: str = "ln", normalize: str = "contexts"
    ) -> np.ndarray:
        """The natural vector. Entry i is for context word i; labelled kinds have all N, then all F."""
        vectors = self._vectors(transform, normalize)
        if found := self._other_phrase(target, kind):
            return found.vectors(vectors)[0]
        return _dense(vectors, [self._find(target, kind)])[0]

    def composed_vector(
        self, phrase: str, *, scheme: str = "ordinary", transform: str = "ln", normalize: str = "contexts"
    ) -> np.ndarray:
        """The average of the natural vectors of any two words, or of a longer phrase's parts."""
        chosen, vectors = (
            SCHEMES[require_choice("scheme", scheme, SCHEMES)],
            self._vectors(transform, normalize),
        )
        is_pair = can_be_target(self._counts, normalizer(self._store)(phrase))
        if not is_pair and (found := self._other_phrase(phrase, chosen.phrase)):
            return found.vectors(vectors)[1]
        s, t = self._word_ids(phrase, 2)
        return ADDITIVE.compose(*_dense(vectors, [(chosen.first, s), (chosen.second, t)]))

    def bias(
        self, phrase: str, *, scheme: str = "ordinary", transform: str = "ln", normalize: str = "contexts"
    ) -> dict[str, Any]:
        """A bigram's row of the ``bias`` table, or the same figures for any other phrase."""
        kind = SCHEMES[require_choice("scheme", scheme, SCHEMES)].phrase
        if found := self._other_phrase(phrase, kind):
            return found.bias(self._vectors(transform, normalize)) | {"listed": False}
        _, id_ = self._find(phrase, kind)
        store, name = self._store, layout.bias(scheme, normalize, parse_transform(transform).name)
        remedy = f"Run `addcomp bias RUN --scheme {scheme} --transform {transform} --normalize {normalize}`."
        store.require(name, remedy)
        rows = store.table(name).slice(id_, 1).to_pylist()
        if not rows:
            raise InputError(f"{phrase!r} was listed after the bias was measured. {remedy}")
        return rows[0]

    @property
    def _store(self) -> RunStore:
        """As it is now: other calls may have added stages."""
        current = RunStore.open(self._opened.root)
        if current.manifest != self._opened.manifest:
            self._opened, self._read = current, None
        return self._opened

    @property
    def _counts(self) -> Counts:
        store = self._store
        self._read = self._read or Counts(store)
        return self._read

    def _other_phrase(self, text: str, kind: str | None) -> Phrase | None:
        """A phrase that is no target, since it is longer or rarer. It has the scheme ordinary."""
        words = normalizer(self._store)(text)
        is_ordinary = kind in (None, SCHEME.phrase)
        if len(words) > 2 and not is_ordinary:
            raise InputError(f"{text!r} has {len(words)} words, so its scheme is ordinary. Name no other.")
        if len(words) < 2 or not is_ordinary or self._is_target(words):
            return None
        return Phrase.occurring(self._counts, words)

    def _is_target(self, words: list[str]) -> bool:
        counts = self._counts
        if not can_be_target(counts, words) or not counts.has(SCHEME.phrase):
            return False
        s, t = (np.array([counts.lexicon.id_of(word)]) for word in words)
        return counts.targets(SCHEME.phrase, listed=True).find(s, t, ordered=False)[0] >= 0

    def _word_ids(self, text: str, *lengths: int) -> list[int]:
        words = normalizer(self._store)(text)
        if len(words) not in lengths:
            raise InputError(
                f"{text!r} has {len(words)} words, and {' or '.join(map(str, lengths))} are needed."
            )
        return [self._counts.lexicon.id_of(word) for word in words]

    def _find(self, text: str, kind: str | None) -> tuple[str, int]:
        lengths = (1, 2) if kind is None else (1 + KINDS[require_choice("kind", kind, KINDS)].is_bigram,)
        ids = self._word_ids(text, *lengths)
        if len(ids) == 1:
            return kind or "word", ids[0]
        kind = kind or "unordered"
        targets = self._counts.targets(kind, listed=True)
        (id_,) = targets.find(*np.array(ids)[:, None], ordered=KINDS[kind].is_ordered)
        if id_ < 0:
            raise InputError(
                f"{text!r} is not a target: it occurs fewer than {self._counts.min_count} times. "
                + _HOW_TO_ADD
            )
        return kind, int(id_)

    def _vectors(self, transform: str, normalize: str) -> Vectors:
        require_choice("normalisation", normalize, NORMALIZATIONS)
        return Vectors(self._counts, parse_transform(transform), normalize)


def _dense(vectors: Vectors, targets: list[tuple[str, int]]) -> np.ndarray:
    space = load_space(vectors, next(s for s in SCHEMES.values() if targets[0][0] in s.kinds))
    return np.vstack([space.dense(vectors.rows(kind, [id_])) for kind, id_ in targets])
