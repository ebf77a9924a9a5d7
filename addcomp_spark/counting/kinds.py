"""The kinds of target and their contexts, as data that both counters read (Table 1, Definition 15)."""

from dataclasses import dataclass

from addcomp_spark.errors import InputError

DEFAULT_WINDOW = 5
# A phrase has one context token less on each side than a word, and needs at least one.
WINDOWS = range(2, 51)
LABELS = ("N", "F")

# Offsets from the target's first token, by label. The labels are in the order of a matrix's columns.
Offsets = dict[str | None, tuple[int, ...]]


def check_window(window: int) -> None:
    if window not in WINDOWS:
        raise InputError(f"--window must be from {WINDOWS[0]} to {WINDOWS[-1]}, not {window}.")


@dataclass(frozen=True)
class Kind:
    name: str
    is_bigram: bool
    # The offsets of the first and last token that the context surrounds. A left or right word leaves
    # room for its partner, so that it sees what the phrase sees.
    span: tuple[int, int]
    is_labelled: bool

    @property
    def is_ordered(self) -> bool:
        """Whether "s t" and "t s" are two targets. Only contexts with labels can tell them apart."""
        return self.is_labelled

    @property
    def labels(self) -> tuple[str | None, ...]:
        return LABELS if self.is_labelled else (None,)

    def offsets(self, window: int = DEFAULT_WINDOW) -> Offsets:
        first, last = self.span
        reach = window - (last - first)
        distances = range(1, reach + 1)
        near = -(-reach // 2)
        bands = (distances[:near], distances[near:]) if self.is_labelled else (distances,)
        return {
            label: tuple(sorted([*(first - d for d in band), *(last + d for d in band)]))
            for label, band in zip(self.labels, bands, strict=True)
        }


KINDS = {
    kind.name: kind
    for kind in (
        Kind("word", is_bigram=False, span=(0, 0), is_labelled=False),
        Kind("unordered", is_bigram=True, span=(0, 1), is_labelled=False),
        Kind("ordered", is_bigram=True, span=(0, 1), is_labelled=True),
        Kind("left", is_bigram=False, span=(0, 1), is_labelled=True),
        Kind("right", is_bigram=False, span=(-1, 0), is_labelled=True),
    )
}


@dataclass(frozen=True)
class Scheme:
    """The kinds that stand for a phrase "s t", for its s and for its t."""

    name: str
    phrase: str
    first: str
    second: str

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.first, self.second)))

    @property
    def kinds(self) -> tuple[str, ...]:
        return (*self.parts, self.phrase)


SCHEMES = {
    "ordinary": Scheme("ordinary", phrase="unordered", first="word", second="word"),
    "nearfar": Scheme("nearfar", phrase="ordered", first="left", second="right"),
}
