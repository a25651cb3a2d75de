"""An agent's keys: where they come from, and how they are kept out of every message."""

from collections import deque
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator

from arena.base.logs import hide
from arena.models.errors import AgentError

_MAX_TEMPORARY_SECRETS = 1000


def _is_variable(name: str) -> str:
    if not (name.isidentifier() and name.isupper()):
        raise ValueError("should be the name of a variable, such as MY_API_KEY, and not the key")
    return name


VariableName = Annotated[str, AfterValidator(_is_variable)]


class Keys:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._given: set[str] = set()
        self._temporary: deque[str] = deque(maxlen=_MAX_TEMPORARY_SECRETS)

    def get(self, variable: str) -> str:
        if not (key := self._environment.get(variable)):
            advice = "Set it in the environment or in the study's .env, and start again."
            raise AgentError("account", f"The variable {variable} is not set. {advice}")
        if not (key.isascii() and key.isprintable()):
            raise AgentError("account", f"{variable} holds a line break or a curly quote.")
        self._given.add(key)
        return key

    def protect(self, secret: str) -> None:
        """Hides a short-lived secret too, such as a signed address."""
        self._temporary.append(secret)

    def hide(self, text: str) -> str:
        return hide(text, [*self._given, *self._temporary])
