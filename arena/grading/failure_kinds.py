"""The ways in which an agent can fail a task."""

from typing import Literal

FailureKind = Literal[
    "no_action", "wrong_argument", "refused_call", "extra_action", "wrong_order", "forbidden_action"
]
