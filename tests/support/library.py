"""Cuts a study's copy of the library down."""


def keep_only(folder, scenarios):
    for path in (folder / "clips").iterdir():
        if path.stem not in scenarios:
            path.unlink()
    kept = ""
    for path in (folder / "scenarios").iterdir():
        if path.stem in scenarios:
            kept += path.read_text()
        else:
            path.unlink()
    for path in (folder / "tool_schemas").iterdir():
        if f"tool_schema: {path.stem}\n" not in kept:
            path.unlink()
