"""All that a stage may ask of the machinery that runs its tasks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Pieces of data, each with the number of the bucket that it goes to.
Sent = Iterable[tuple[int, Any]]
Scatter = Callable[[Item], Sent]
# From a bucket's number and its pieces, in no fixed order, to its result.
Gather = Callable[[int, Iterator[Any]], Result]
Regroup = Gather[Sent]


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
        scatter: Scatter[Item],
        buckets: int,
        gather: Gather[Result],
        regroup: Regroup | None = None,
    ) -> list[Result]:
        """A task for each item, and then one for each bucket. The results come by bucket.

        ``regroup`` adds a round in between, whose pieces never pass through the driver.
        """
