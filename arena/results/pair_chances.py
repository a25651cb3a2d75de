"""The chances with which adaptive assignment draws each pair."""

from collections.abc import Sequence

from sqlmodel import Session, select

from arena.catalog.settings.agent_entry import AgentEntry
from arena.rating import Comparison, pair_chances
from arena.results.queries import counted_votes, labels
from arena.store.tables import Battle
from arena.study.counting import Pair


def adaptive_chances(db: Session, agents: Sequence[AgentEntry]) -> dict[Pair, float]:
    """By the agents' hashes. It reads every vote, so call it outside the write lock."""
    names = labels(db)
    hashes = {names[agent.hash]: agent.hash for agent in agents}
    clips = set(db.exec(select(Battle.id).where(Battle.is_clip)))
    live = (vote for vote in counted_votes(db) if vote.battle not in clips)
    votes = [Comparison(v.model_a, v.model_b, v.score_a, v.participant) for v in live]
    return {(hashes[a], hashes[b]): p for (a, b), p in pair_chances(list(hashes), votes).items()}
