"""Writes an audit or a board as one HTML file that needs nothing else, and as JSON beside it."""

import json
from pathlib import Path

from arena.base.files import writing_into
from arena.base.templating import templates
from arena.judges.auditing.audit import Audit


def write_audit(audit: Audit, title: str, folder: Path) -> Path:
    return write_page(folder, "audit", audit.as_json(), title=title, audit=audit)


def write_page(folder: Path, name: str, document: object, **shown: object) -> Path:
    html = templates.get_template("judges/page.html").render(part=name, **shown)
    with writing_into(folder):
        text = json.dumps(document, indent=2, allow_nan=False)
        (folder / f"{name}.json").write_text(f"{text}\n", encoding="utf-8")
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return folder / f"{name}.html"
