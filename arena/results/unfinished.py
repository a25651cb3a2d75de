"""Which agent, if any, is to blame for a battle that never got its vote."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from arena.call.endings import CONSEQUENCES, DROPPED_BY_AGENT, Ending
from arena.results.rows import BattleRow, CallResult


def with_blame(battles: list[BattleRow], calls: Iterable[CallResult]) -> list[BattleRow]:
    """Fills in `stopped_with`. `calls` must include those of the voided and abandoned battles."""
    held: dict[str, list[CallResult]] = defaultdict(list)
    for call in calls:
        held[call.battle].append(call)
    return [
        battle._replace(stopped_with=_blamed(battle, held[battle.battle]))
        if battle.status in ("voided", "abandoned")
        else battle
        for battle in battles
    ]


def _blamed(battle: BattleRow, calls: list[CallResult]) -> str | None:
    """People leave for many reasons, so blame takes a call that went wrong by the agent's doing."""
    if not calls:
        return None
    in_order = sorted(calls, key=attrgetter("side", "attempt"))
    last = in_order[-1]
    if last.ending is None:
        return None
    if CONSEQUENCES[Ending(last.ending)].retry:
        # The battle stopped at a call that had to be repeated, whatever came before it.
        return battle.agent_on(last.side) if last.ending in DROPPED_BY_AGENT else None
    if battle.status == "voided":  # The study stopped it, as when an agent is withdrawn.
        return None
    latest = {call.side: call for call in in_order}
    at_fault = [side for side, call in latest.items() if _went_wrong(call)]
    return battle.agent_on(at_fault[0]) if len(at_fault) == 1 else None


def _went_wrong(call: CallResult) -> bool:
    if call.ending in DROPPED_BY_AGENT or call.ending == Ending.AGENT_SILENT:
        return True
    if call.verdict:
        return call.verdict == "failure"
    # Without a task to grade, only the participant can tell.
    return call.believed_completed == "no"
