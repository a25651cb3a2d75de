"""A study's batches and erasures, kept outside its database so that no restore undoes them.

Each entry is a file. A study that is restored elsewhere has a ledger of its own there, and goes on
reading and writing the earlier ones that it can reach, so any of them leads to all that was paid.
"""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from pydantic import ValidationError
from sqlmodel import Session

from arena.base.problems import Outage
from arena.people.ledger.entries import (
    ENTRY,
    Entry,
    KeptAt,
    Reconciled,
    known_entries,
    known_names,
    remember,
    remembered,
    study_id,
    unsettled,
)
from arena.people.ledger.places import Place, own_place, place_at
from arena.store.database import Database
from arena.store.locks import Concern


@dataclass
class Reading:
    # The entries that the database does not know.
    news: list[Entry] = field(default_factory=list)
    # Why they may not be all, and the entries of the places that could not be read.
    doubts: list[str] = field(default_factory=list)
    lost: list[KeptAt] = field(default_factory=list)


def save(database: Database, even_if_empty: bool = False) -> None:
    """Writes what the database knows and the ledger lacks, so it also mends a lost ledger.

    It follows the commit and holds no lock. A batch's file is handed out only after it.
    """
    with database.read() as db:
        if not (study := study_id(db)) or not (even_if_empty or known_names(db)):
            return
        own = own_place(database, study)
        is_listed = own.location in (place.location for place in _in_use(_notes(db)))
    if not is_listed:
        with database.write(Concern.PAY) as db:
            remember(db, KeptAt(location=own.location))
    with database.read() as db:
        others = {place.location for place in remembered(db, KeptAt)} - {own.location}
    for location in others:
        # One that is gone stays gone. It may be a trial restore that was deleted.
        with contextlib.suppress(Outage):
            if present := (other := place_at(database, location, study)).names():
                _fill(database, other, present)
    _fill(database, own, own.names())
    own.mark_as_original()


def read(database: Database, db: Session, also: Iterable[Place] = ()) -> Reading:
    """From the place of `database`, and from each that the rows in `db` or a ledger name."""
    if not (study := study_id(db)):
        return Reading()
    known, notes = known_names(db), _notes(db)
    news: dict[str, Entry] = {}
    faults: dict[str, str | None] = {}
    waiting = [own_place(database, study), *also]
    while waiting:
        for place in waiting:
            faults[place.location] = _read_place(place, known, news)
        listed = {one.location for one in (*notes, *news.values()) if isinstance(one, KeptAt)}
        waiting = [place_at(database, location, study) for location in listed - set(faults)]
    lost = [place for place in _in_use([*notes, *news.values()]) if faults[place.location]]
    doubts = {f"The ledger at {place.location} {faults[place.location]}." for place in lost}
    return Reading(list(news.values()), sorted(doubts), lost)


def _read_place(place: Place, known: set[str], news: dict[str, Entry]) -> str | None:
    """Adds to `news`, and gives what is wrong with the place."""
    fault = None
    try:
        if not (names := place.names()):
            return "is gone"
        for name in sorted(names - known - set(news)):
            try:
                entry = ENTRY.validate_json(place.get(name))
            except ValidationError:
                fault = f"has a damaged file, {name}.json"
            else:
                if entry.name not in known:  # A file manager may have doubled a file.
                    news[entry.name] = entry
    except Outage:
        return "is out of reach"
    return fault or ("is a copy, and may be out of date" if place.is_copy() else None)


def _fill(database: Database, place: Place, present: set[str]) -> None:
    with database.read() as db:
        missing = list(known_entries(db, known_names(db) - present))
    # Gaps and places first, since they are what makes a restore doubt a ledger.
    for entry in sorted(missing, key=lambda entry: entry.kind not in ("gap", "place")):
        place.put(entry.name, entry.model_dump_json().encode())


def _notes(db: Session) -> list[Entry]:
    return [*remembered(db, KeptAt), *remembered(db, Reconciled)]


def _in_use(entries: Iterable[Entry]) -> list[KeptAt]:
    return [entry for entry in unsettled(entries) if isinstance(entry, KeptAt)]
