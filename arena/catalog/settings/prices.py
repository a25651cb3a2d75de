"""What a call costs, from an agent's `prices` and what the call used."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from arena.catalog.yaml_file import suggestion

_PER_MILLION = (
    *("text_input_tokens", "cached_text_input_tokens", "text_output_tokens"),
    *("audio_input_tokens", "cached_audio_input_tokens", "audio_output_tokens"),
    *("transcription_tokens", "spoken_characters"),
)
_PER_ONE = ("minutes", "billable_minutes", "transcribed_minutes")


def _is_unit(name: str) -> str:
    if name not in (units := _PER_MILLION + _PER_ONE):
        raise ValueError(f"unknown unit `{name}`; {suggestion(name, units)}")
    return name


Prices = dict[
    Annotated[str, AfterValidator(_is_unit)], Annotated[float, Field(ge=0, allow_inf_nan=False)]
]


def cost_of(usage: Mapping[str, float], prices: Prices) -> float | None:
    """Returns None without prices, since an unknown cost is not zero."""
    if not prices:
        return None
    # A cached token without a price of its own costs as much as any other.
    return sum(
        amount
        * prices.get(unit, prices.get(unit.removeprefix("cached_"), 0))
        / (1e6 if unit in _PER_MILLION else 1)
        for unit, amount in usage.items()
    )
