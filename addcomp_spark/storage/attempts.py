"""Files that tasks write, made safe against retries and speculation.

Every attempt of a task writes under a name of its own, outside the table. Spark hands the driver the
result of exactly one attempt for each task, and only the files named there are moved into the table.
"""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass

from addcomp_spark.engine.threads import ThreadEngine
from addcomp_spark.storage.location import Location

# On an object store a move is a copy, which the store makes while the driver only waits.
_MOVES_AT_ONCE = 16


@dataclass(frozen=True)
class TaskFolder:
    """A folder that tasks fill. Make it on the driver, inside a stage's working folder."""

    folder: Location

    def __post_init__(self) -> None:
        self.folder.make_folder()
        self._attempts.make_folder()

    @property
    def _attempts(self) -> Location:
        return self.folder.parent / f".attempts-{self.folder.name}"

    def new_file(self) -> Location:
        """In a task: where to write. The task returns the file's ``name``."""
        return self.file(uuid.uuid4().hex)

    def file(self, name: str) -> Location:
        """One that a task has written, until the commit."""
        return self._attempts / name

    def commit(self, renames: Iterable[tuple[str, str]]) -> None:
        """On the driver: keep these (name that a task returned, final name) pairs, and drop the rest."""
        moves = [(self._attempts / written, self.folder / final) for written, final in renames]
        ThreadEngine(_MOVES_AT_ONCE).map(moves, lambda move: move[0].move_to(move[1]))
        self._attempts.delete()
