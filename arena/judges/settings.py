"""A judge's YAML file."""

from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from arena.base.frozen import Frozen, Identifier, Text
from arena.base.problems import InputError
from arena.catalog.settings.prices import Prices
from arena.catalog.yaml_file import YamlFile, read_yaml, suggestion
from arena.models.addresses import BaseUrl, is_this_machine
from arena.models.keys import VariableName

OPENAI_URL = "https://api.openai.com/v1"
_PRICED = ("audio_input_tokens", "text_input_tokens", "text_output_tokens")
# The vendor and its key's variable, where no `base_url` is given.
_DEFAULTS = {"gemini": ("Google", "GEMINI_API_KEY"), "openai": ("OpenAI", "OPENAI_API_KEY")}


class AcousticSettings(Frozen):
    version: Literal[1] = 1
    name: Identifier = "acoustic"
    use: Literal["acoustic"] = "acoustic"
    vendor: ClassVar[None] = None


class HostedSettings(Frozen):
    """`vendor` is who gets to hear the audio, and None if it stays on this machine."""

    version: Literal[1] = 1
    name: Identifier
    use: Literal["gemini", "openai"]
    model: Text
    base_url: BaseUrl | None = None
    api_key_env: VariableName | None = None
    vendor: Text | None = None
    on_this_machine: bool = False
    prices: Prices = {}
    requests_per_minute: float = Field(60, gt=0, le=60_000)
    max_concurrent_requests: int = Field(4, ge=1, le=64)
    max_output_tokens: int = Field(2000, ge=16, le=100_000)
    options: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, data: Any) -> Any:
        """Fills in the vendor and its key, unless `base_url` would send that key elsewhere."""
        if data.get("base_url"):
            return data
        vendor, variable = _DEFAULTS[data["use"]]
        given = {key: value for key, value in data.items() if value is not None}
        return {"vendor": vendor, "api_key_env": variable} | given

    @model_validator(mode="after")
    def _says_who_hears_and_what_it_costs(self) -> Self:
        if self.on_this_machine:
            if self.vendor or not is_this_machine(self.base_url or ""):
                raise ValueError("`on_this_machine` needs a loopback `base_url`, and no `vendor`")
        elif not self.vendor:
            raise ValueError("name the `vendor` behind `base_url`, or set `on_this_machine: true`")
        elif missing := [unit for unit in _PRICED if unit not in self.prices]:
            raise ValueError(f"the cap on cost needs `prices` for {', '.join(missing)}")
        return self


JudgeSettings = AcousticSettings | HostedSettings


def read_settings(name_or_file: str) -> JudgeSettings:
    if name_or_file == "acoustic":
        return AcousticSettings()
    path = Path(name_or_file)
    if not path.exists():
        raise InputError.at(path, None, "is neither `acoustic` nor a judge's YAML file")
    return parse_settings(read_yaml(path))


def parse_settings(file: YamlFile) -> JudgeSettings:
    use, known = file.data.get("use"), ["acoustic", *_DEFAULTS]
    if use not in known:
        raise file.error(["use"], f"unknown judge; {suggestion(str(use), known)}")
    if use == "acoustic":
        return file.validate(AcousticSettings, file.data)
    return file.validate(HostedSettings, file.data)
