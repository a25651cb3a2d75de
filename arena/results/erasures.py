"""Has a report or an export made again if someone is erased while it is being made."""

import functools
from collections.abc import Callable, Iterator

from arena.base.problems import Outage
from arena.people.ledger.entries import erasures
from arena.store.database import Database

_TRIES = 5


def tries(database: Database | None) -> Iterator[Callable[[], bool]]:
    """Each try gets a test of whether nobody was erased since it began. Stop once that holds."""

    def erased() -> int:
        if database is None or not database.exists:
            return 0
        with database.read() as db:
            return len(erasures(db))

    def is_still(count: int) -> bool:
        return erased() == count

    for _ in range(_TRIES):
        yield functools.partial(is_still, erased())
    raise Outage(f"Someone was erased during each of {_TRIES} tries. Try again later.")
