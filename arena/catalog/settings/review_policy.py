"""The review settings that results depend on. The server keeps a copy of them with the data."""

from pydantic import Field

from arena.base.frozen import Frozen


class ReviewPolicy(Frozen):
    sample: float = Field(default=0.1, ge=0, le=1)
    seed: int = 0
    model_decisions_count: bool = False
