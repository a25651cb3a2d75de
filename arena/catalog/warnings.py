"""What is valid in a study, but may surprise its operator."""

from collections.abc import Iterator

from arena.catalog.environment import read_environment
from arena.catalog.study import Study


def study_warnings(study: Study) -> Iterator[str]:
    environment = read_environment(study.folder)
    for entry in study.enabled_agents:
        agent = entry.build(environment)
        for variable in agent.key_variables():
            if variable not in environment:
                yield f"{entry.name} needs the variable {variable}, which is not set."
        if study.settings.spending_cap is not None and agent.key_variables() and not entry.prices:
            yield f"{entry.name} has no `prices`, so the spending cap does not see its calls."
        if lost := list(dict.fromkeys(loss for t in study.tools for loss in agent.losses(t))):
            yield f"{entry.name} cannot be told {', '.join(lost)}. The back end still enforces it."
