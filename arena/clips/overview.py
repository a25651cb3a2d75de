"""How far each item is from being heard by participants."""

from typing import Any

from sqlmodel import Session

from arena.battles import clip_battles
from arena.catalog.scenarios.clip_item import ClipItem, synthetic_beside
from arena.catalog.study import StudyConfig
from arena.clips.audio import can_be_synthesised


def overview(db: Session, study: StudyConfig) -> list[dict[str, Any]]:
    answers, agents = clip_battles.answers(db), {agent.hash for agent in study.enabled_agents}
    rows = []
    items = sorted(study.clips, key=lambda item: (item.level or "", item.domain or "", item.id))
    for item in items:
        count = len(answers.get(item.scenario.hash, {}).keys() & agents) if item.audio else 0
        in_rotation = count > 1 and item.language in study.settings.clips.languages
        shown = item.model_dump(include={"id", "level", "domain", "task", "language", "text"})
        rows.append(shown | {"audio": _audio(item), "answers": count, "in_rotation": in_rotation})
    return rows


def _audio(item: ClipItem) -> str:
    if item.audio:
        return "synthetic" if item.audio == synthetic_beside(item.path) else "recorded"
    return "to_synthesise" if can_be_synthesised(item) else "to_record"
