"""The base of everything that is read from YAML."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)


def matching(pattern: str, wanted: str) -> AfterValidator:
    """Checks text against a pattern. The error says what is `wanted`, in words."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {wanted}")
        return text

    return AfterValidator(check)


_NAME = r"^[A-Za-z][A-Za-z0-9_.-]*$"
Identifier = Annotated[
    str,
    Field(max_length=64, json_schema_extra={"pattern": _NAME}),
    matching(_NAME, "a name that starts with a letter and holds only A-Z, a-z, 0-9, _, . and -"),
]
Language = Annotated[str, matching("[a-z]{2,3}", "a language code in lower case, such as en")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, data: Any) -> Any:
        """An optional key with nothing after it is not set, and `version: "1"` is version 1."""
        if not isinstance(data, dict):
            return data
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        given = {k: v for k, v in data.items() if v is not None or k not in optional}
        return given | {"version": 1} if given.get("version") == "1" else given

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Leaves out cached properties, such as a hash, which the update may outdate."""
        copy = super().model_copy(update=update, deep=deep)
        for name in copy.__dict__.keys() - type(self).model_fields.keys():
            del copy.__dict__[name]
        return copy


def content_hash(content: Any) -> str:
    """Hashes the content alone, so comments, spacing and the order of keys change nothing."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
