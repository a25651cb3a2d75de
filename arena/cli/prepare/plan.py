"""`arena plan`: the battles, hours and money that a wanted precision takes."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli import output
from arena.cli.options import AsJson

if TYPE_CHECKING:
    from arena.rating.planning import Budget, Design


def _number(text: str, low: float, high: float) -> Any:
    def check(value: float) -> float:
        # Typer's own range check lets "nan" through.
        if not low <= value <= high:
            raise typer.BadParameter(f"give a number from {low:,} to {high:,}, not {value}")
        return value

    return typer.Option(help=text, callback=check, metavar="N")


def plan(
    agents: Annotated[int, _number("How many agents take part.", 2, 1000)] = 4,
    elo_precision: Annotated[
        float, _number("Wanted 95% margin on a rating, in Elo points.", 1, 400)
    ] = 30,
    success_precision: Annotated[
        float, _number("Wanted 95% margin on Task Success Rate, in percentage points.", 0.5, 50)
    ] = 10,
    agentic_share: Annotated[
        float, _number("Share of battles with an agentic scenario, such as 0.5.", 0, 1)
    ] = 0.5,
    drop_out: Annotated[
        float, _number("Share of started battles that do not count, such as 0.15.", 0, 0.95)
    ] = 0.15,
    votes_per_participant: Annotated[int, _number("Counted votes from each person.", 1, 1000)] = 5,
    minutes_per_battle: Annotated[float, _number("Both calls and the vote.", 0.1, 600)] = 6,
    pay_per_hour: Annotated[
        float, _number("Pay and platform fees, in any currency.", 0, 10_000_000)
    ] = 12,
    cost_per_call_minute: Annotated[
        float, _number("What an agent costs to run, in the same currency.", 0, 10_000_000)
    ] = 0.1,
    spread: Annotated[
        float, _number("Standard deviation of the agents' ratings, in Elo points.", 0, 400)
    ] = 100,
    taste: Annotated[
        float, _number("Standard deviation of people's liking for an agent, in Elo points.", 0, 400)
    ] = 100,
    ties: Annotated[float, _number("Share of votes between equal agents that tie.", 0, 0.6)] = 0.2,
    as_json: AsJson = False,
) -> None:
    """Work out the battles, hours and money that a study takes."""
    from arena.rating.planning import Design, plan_study

    if 0 < agentic_share < 0.001:
        raise typer.BadParameter("give 0, or at least 0.001", param_hint="'--agentic-share'")
    design = Design(
        agents=agents,
        elo_precision=elo_precision,
        success_precision=success_precision / 100,
        agentic_share=agentic_share,
        drop_out=drop_out,
        votes_per_participant=votes_per_participant,
        minutes_per_battle=minutes_per_battle,
        pay_per_hour=pay_per_hour,
        cost_per_call_minute=cost_per_call_minute,
        spread=spread,
        taste=taste,
        ties=ties,
    )
    result = plan_study(design)
    if as_json:
        output.print_json({"design": asdict(design), **asdict(result)})
        return
    budgets = {"For Elo": result.elo}
    if result.success:
        budgets |= {"For task success": result.success, "For both": result.both}
    table = output.table_of_figures("", *budgets)
    columns = [_cells(budget) for budget in budgets.values()]
    for label in columns[0]:
        table.add_row(label, *(column[label] for column in columns))
    console = output.console()
    console.print(table)
    console.print()
    if result.success is None:
        console.print("With no agentic scenarios there is no Task Success Rate.")
    console.print(_assumptions(design))


def _cells(budget: "Budget") -> dict[str, str]:
    cells = {
        "Participants": f"{budget.participants:,}",
        "Battles to start": f"{budget.battles:,}",
        "Counted votes": f"{budget.votes:,}",
        "Participant hours": f"{budget.hours:,.1f}",
        "Pay": f"{budget.pay:,.2f}",
        "Calls": f"{budget.call_cost:,.2f}",
        "Total cost": f"{budget.cost:,.2f}",
        "Elo margin": f"{budget.elo_precision:,.1f}",
    }
    if budget.success_precision is not None:
        cells["Success margin"] = f"{budget.success_precision:.1%}"
    return cells


def _assumptions(design: "Design") -> str:
    return (
        f"Margins reach this far each way, at 95%, for a typical one of {design.agents:,} agents. "
        f"Assumed: {design.agentic_share:.1%} agentic battles, {design.drop_out:.1%} drop-out, "
        f"{design.votes_per_participant:,} votes a person, {design.minutes_per_battle:g} minutes "
        f"a battle, {design.pay_per_hour:,.2f} an hour and {design.cost_per_call_minute:g} a call "
        "minute. `arena plan --help` shows how to change them."
    )
