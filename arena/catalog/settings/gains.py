"""Writes agents' gains into agents.yaml, and leaves its comments and layout as they are."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode

from arena.base.files import draft_of, writing_to
from arena.base.problems import InputError
from arena.catalog.settings.agent_entry import parse_agents
from arena.catalog.yaml_file import read_yaml


def write_gains(path: Path, gains: Mapping[str, float]) -> None:
    file = read_yaml(path)
    entries, text = parse_agents(file), file.text
    root = YAML(typ="safe", pure=True).compose(text)
    nodes = next(value.value for key, value in root.value if key.value == "agents")
    for entry, node in reversed(list(zip(entries, nodes, strict=True))):
        if entry.name in gains:
            text = _with_gain(text, node, gains[entry.name])
    wanted = [gains.get(entry.name, entry.gain_db) for entry in entries]
    with writing_to(path), draft_of(path) as draft:
        line_end = "\r\n" if b"\r" in path.read_bytes() else "\n"
        draft.write_text(text, encoding="utf-8", newline=line_end)
        # An anchor could carry one agent's gain on to another.
        if [entry.gain_db for entry in parse_agents(read_yaml(draft))] != wanted:
            cause = "shares a gain between agents; set `gain_db` by hand"
            raise InputError.at(path, None, cause)
        shutil.copymode(path, draft)


def _with_gain(text: str, entry: MappingNode, gain: float) -> str:
    for key, value in entry.value:
        if key.value == "gain_db" and value.start_mark.index > key.start_mark.index:
            anchor = f"&{value.anchor} " if value.anchor else ""
            return f"{text[: value.start_mark.index]}{anchor}{gain:g}{text[value.end_mark.index :]}"
    place = next((k for k, _ in entry.value if k.value == "provider"), entry.value[0][0]).start_mark
    line = (
        f'"gain_db": {gain:g}, ' if entry.flow_style else f"gain_db: {gain:g}\n{' ' * place.column}"
    )
    return text[: place.index] + line + text[place.index :]
