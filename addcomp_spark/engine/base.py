"""All that a stage may ask of the machinery that runs its tasks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")
Piece = TypeVar("Piece")
Result = TypeVar("Result")

# From an item to pieces, each with the number of the bucket that it goes to.
Scatter = Callable[[Item], Iterable[tuple[int, Piece]]]
# From a bucket's number and its pieces, in no fixed order, to its result.
Gather = Callable[[int, Iterator[Piece]], Result]
# From a bucket's number and its pieces to new pieces, each with the number of the bucket that it goes to.
Regroup = Callable[[int, Iterator[Any]], Iterable[tuple[int, Any]]]


class Engine(Protocol):
    """Items, functions and results must be picklable. A task may run twice, and only one result is kept."""

    @property
    def cores(self) -> int:
        """How many tasks run at once."""

    def map(self, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
        """A task for each item. The results come in the order of the items."""

    def map_shuffle(
        self,
        items: Sequence[Item],
        scatter: Scatter[Item, Piece],
        buckets: int,
        gather: Gather[Piece, Result],
    ) -> list[Result]:
        """A task for each item, and then one for each bucket. The results come by bucket."""

    def map_shuffle_twice(
        self,
        items: Sequence[Item],
        scatter: Scatter[Item, Any],
        regroup: Regroup,
        buckets: int,
        gather: Gather[Any, Result],
    ) -> list[Result]:
        """The same with a round in between, whose pieces never pass through the driver."""
