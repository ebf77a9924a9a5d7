"""A counted run on the driver: its lexicon, targets and count matrices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from addcomp_spark.counting.kinds import KINDS, SCHEMES, Scheme
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.targets import Targets
from addcomp_spark.errors import require_choice
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

if TYPE_CHECKING:
    from addcomp_spark.counting.matrix import StoredMatrix


class Counts:
    def __init__(self, store: RunStore) -> None:
        self.store = store
        settings = store.require(layout.LEXICON, "Run `addcomp count` to its end first.").settings
        self.min_count: int = settings["min_count"]
        self.window: int = settings["window"]
        self.tokens: int = store.stats(layout.TOKENS)["tokens"]

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.from_table(self.store.table(layout.LEXICON))

    def has(self, *kinds: str) -> bool:
        return all(self.store.has(layout.counts(kind)) for kind in kinds)

    def schemes(self) -> list[Scheme]:
        """The schemes whose kinds are all counted."""
        return [scheme for scheme in SCHEMES.values() if self.has(*scheme.kinds)]

    def stages(self, *kinds: str, listed: bool = False) -> list[str]:
        """What a stage ``needs`` if it reads these kinds, with or without their listed phrases."""
        return [stage for kind in kinds for stage in self._stages(kind, listed)]

    def _stages(self, kind: str, listed: bool) -> Iterator[str]:
        require_choice("kind", kind, KINDS)
        remedy = f"Run `addcomp count` again, with {kind} among its --kinds."
        self.store.require(layout.counts(kind), remedy)
        yield layout.counts(kind)
        if listed:
            yield from self.listed_stages(kind)

    def listed_stages(self, kind: str) -> list[str]:
        return self.store.stages(f"{layout.LISTED}/kind={kind}")

    def targets(self, kind: str, *, listed: bool = False) -> Targets:
        if not self.store.has(layout.targets(kind)):
            self.stages(kind)  # Raises, with the remedy.
        if not KINDS[kind].is_bigram:
            return Targets.of_words(self.lexicon)
        return self.bigrams(kind, self.listed_stages(kind) if listed else [])

    def bigrams(self, kind: str, lists: Sequence[str]) -> Targets:
        """Λ, and the phrases that these listed stages add."""
        table = self.store.table(layout.targets(kind), stages=[layout.targets(kind), *lists])
        return Targets.from_table(table, self.lexicon)

    def matrix(self, kind: str, *, listed: bool = False) -> StoredMatrix:
        """Rows are target ids. The column of a context is label × lexicon size + id, with N = 0, F = 1."""
        from addcomp_spark.counting.matrix import StoredMatrix  # Queries on embeddings never need it.

        records = [self.store.record(stage) for stage in self.stages(kind, listed=listed)]
        parts = [part for record in records for part in record.stats["parts"]]
        folder = self.store.stored(layout.counts(kind))
        return StoredMatrix.from_stats(folder, parts, len(self.lexicon), KINDS[kind].is_labelled)
