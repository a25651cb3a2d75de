"""Changes the files of a test's study."""

DENTAL = "scenarios/new_patient_dental.yaml"
TOOLS = "tool_schemas/dental_office.yaml"


def edit(path, old, new):
    """Gives the line of the change."""
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1
