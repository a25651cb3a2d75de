"""A judge's YAML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from arena.base.frozen import Frozen, Identifier, Text, content_hash
from arena.base.problems import InputError
from arena.catalog.settings.prices import Prices
from arena.catalog.yaml_file import read_yaml, suggestion
from arena.judges.protocol import Judge
from arena.models.errors import AgentError
from arena.models.hosted.addresses import BaseUrl, is_this_machine
from arena.models.keys import Keys, VariableName

OPENAI_URL = "https://api.openai.com/v1"
_PRICED = ("audio_input_tokens", "text_input_tokens", "text_output_tokens")
# The vendor and its key's variable, where no `base_url` is given.
_USUAL = {"gemini": ("Google", "GEMINI_API_KEY"), "openai": ("OpenAI", "OPENAI_API_KEY")}


class AcousticSettings(Frozen):
    version: Literal[1] = 1
    name: Identifier = "acoustic"
    use: Literal["acoustic"] = "acoustic"

    @property
    def vendor(self) -> None:
        return None

    @property
    def hash(self) -> str:
        from arena.judges.providers.acoustic import METHOD_VERSION

        return content_hash([self.use, METHOD_VERSION])

    def build(self, keys: Keys) -> Judge:
        from arena.judges.providers.acoustic import AcousticJudge

        return AcousticJudge()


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
    def _with_the_usual(cls, data: Any) -> Any:
        """A vendor's key goes to another address only if the file asks for that."""
        if data.get("base_url"):
            return data
        vendor, variable = _USUAL[data["use"]]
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

    @property
    def hash(self) -> str:
        """Of what decides the answers. Names, keys, prices and pace do not."""
        from arena.judges.providers.hosted import INSTRUCTIONS

        deciding = {"use", "model", "base_url", "max_output_tokens", "options"}
        return content_hash([self.model_dump(include=deciding), INSTRUCTIONS])

    def build(self, keys: Keys) -> Judge:
        if self.use == "gemini":
            from arena.judges.providers.gemini import GeminiJudge

            return GeminiJudge(self, keys)
        from arena.judges.providers.openai_compatible import OpenAIJudge

        return OpenAIJudge(self, keys)


JudgeSettings = AcousticSettings | HostedSettings


def load_judge(name_or_file: str, environment: Mapping[str, str]) -> tuple[JudgeSettings, Judge]:
    settings = AcousticSettings() if name_or_file == "acoustic" else _read(Path(name_or_file))
    try:
        return settings, settings.build(Keys(environment))
    except AgentError as error:
        raise InputError.at(name_or_file, None, str(error)) from error


def _read(path: Path) -> JudgeSettings:
    if not path.exists():
        raise InputError.at(path, None, "is neither `acoustic` nor a judge's YAML file")
    file = read_yaml(path)
    use, known = file.data.get("use"), ["acoustic", *_USUAL]
    if use not in known:
        raise InputError(file.problem(["use"], f"unknown `use`; {suggestion(str(use), known)}"))
    if use == "acoustic":
        return file.validate(AcousticSettings, file.data)
    return file.validate(HostedSettings, file.data)
