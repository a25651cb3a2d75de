"""Finds calls by what was said or done in them, and by how they went."""

from typing import Any

from pydantic import BaseModel, Field
from sqlmodel import Session, col, select

from arena.results.queries import call_rows
from arena.results.rows import CallRow
from arena.store.tables import Annotation, Battle, Call, Snapshot


class Search(BaseModel):
    """An empty field narrows nothing."""

    words: str = Field("", max_length=200, description="Said, or in a tool call. Or a call's id")
    agent: str = Field("", max_length=200)
    scenario: str = Field("", max_length=200)
    participant: str = Field("", max_length=200)
    verdict: str = Field("", max_length=200)
    ending: str = Field("", max_length=200)
    purpose: str = Field("", max_length=200)
    page: int = Field(1, ge=1, le=10**6)


def find_calls(db: Session, search: Search, offset: int, limit: int) -> list[CallRow]:
    conditions: list[Any] = [
        getattr(Call, name) == value
        for name in ("verdict", "ending", "purpose")
        if (value := getattr(search, name))
    ]
    conditions += [
        getattr(Call, kind).in_(select(Snapshot.hash).where(Snapshot.name == name))
        for kind in ("agent", "scenario")
        if (name := getattr(search, kind))
    ]
    if search.participant:
        conditions.append(Battle.participant_id == search.participant.strip())
    if words := " ".join(search.words.casefold().split()):
        content: Any = col(Annotation.content)
        said = select(Annotation.id).where(
            Annotation.call_id == Call.id,
            Annotation.kind == "words",
            content["text"].as_string().contains(words, autoescape=True),
        )
        conditions.append(said.exists() | (col(Call.id) == words))
    return call_rows(db, *conditions, offset=offset, limit=limit)
