"""Writes and reads a study's ledger.

Each entry is a file. A study that is restored elsewhere has a ledger of its own there, and goes on
reading and writing the earlier ones that it can reach, so any of them leads to all that was paid.
"""

import contextlib
import logging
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
from arena.people.ledger.places import InFolder, Place, own_place, place_at
from arena.store.database import Database
from arena.store.locks import Concern

log = logging.getLogger(__name__)


@dataclass
class Reading:
    new_entries: list[Entry] = field(default_factory=list)
    # Why some entries may be missing, and the places that could not be read in full.
    doubts: list[str] = field(default_factory=list)
    lost: list[KeptAt] = field(default_factory=list)


def save(database: Database, even_if_empty: bool = False) -> None:
    """Writes the entries that the database knows and a ledger lacks. Call it after the commit."""
    with database.read() as db:
        study = study_id(db)
        if not study or not (even_if_empty or known_names(db)):
            return
        own = own_place(database, study)
        is_listed = own.location in (place.location for place in _in_use(_notes(db)))
    if not is_listed:
        with database.write(Concern.PAY) as db:
            remember(db, KeptAt(location=own.location))
    with database.read() as db:
        others = {place.location for place in remembered(db, KeptAt)} - {own.location}
    for location in others:
        # A ledger that is gone is not written again: it may be a trial restore that was deleted.
        with contextlib.suppress(Outage):
            other = place_at(database, location, study)
            if present := other.names():
                _fill(database, other, present)
    _fill(database, own, own.names())
    if isinstance(own, InFolder):
        own.mark_as_original()


def try_to_save(database: Database, even_if_empty: bool = False) -> bool:
    """For work that must go on while the ledger fails. A running server tries again each minute."""
    try:
        save(database, even_if_empty)
    except Outage as error:
        log.error("%s A restore would not repeat the latest erasures and decisions.", error)
        return False
    return True


def read(database: Database, db: Session, also: Iterable[Place] = ()) -> Reading:
    """Finds the entries that `db` lacks, in the study's ledger and all others that it leads to."""
    if not (study := study_id(db)):
        return Reading()
    known, notes = known_names(db), _notes(db)
    new_entries: dict[str, Entry] = {}
    faults: dict[str, str | None] = {}
    waiting = [own_place(database, study), *also]
    while waiting:
        for place in waiting:
            faults[place.location] = _read_place(place, known, new_entries)
        entries = [*notes, *new_entries.values()]
        listed = {entry.location for entry in entries if isinstance(entry, KeptAt)}
        waiting = [place_at(database, location, study) for location in listed - set(faults)]
    lost = [place for place in _in_use(entries) if faults[place.location]]
    doubts = {f"The ledger at {place.location} {faults[place.location]}." for place in lost}
    return Reading(list(new_entries.values()), sorted(doubts), lost)


def _read_place(place: Place, known: set[str], new_entries: dict[str, Entry]) -> str | None:
    """Adds the place's unknown entries to `new_entries`. Returns what is wrong with it."""
    fault = None
    try:
        if not (names := place.names()):
            return "is gone"
        for name in sorted(names - known - set(new_entries)):
            try:
                entry = ENTRY.validate_json(place.get(name))
            except ValidationError:
                fault = f"has a damaged file, {name}.json"
            else:
                if entry.name not in known:  # A file manager may have doubled a file.
                    new_entries[entry.name] = entry
    except Outage:
        return "is out of reach"
    if not fault and isinstance(place, InFolder) and place.is_copy():
        return "is a copy, and may be out of date"
    return fault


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
