import re
import shlex

import pytest
import typer

from arena.base.shipped import SHIPPED
from arena.cli.main import app

PAGES = [SHIPPED / "README.md", *sorted((SHIPPED / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (name, anchor)


@each_page
def test_every_command_and_option_that_is_shown_exists(page):
    text = page.read_text()
    typed = "".join(re.findall(r"(?s)```(?:sh|console)\n(.*?)```", text))
    shown = re.findall(r"(?m)(?:^|\$ |(?:exec|rm) arena )arena ([a-z][^#\n]*)", typed)
    for line in shown + re.findall(r"`arena ([a-z][^`]*)`", text):
        command, words = typer.main.get_command(app), shlex.split(re.sub(r"[][\\]", "", line))
        while words and hasattr(command, "commands"):
            names = words.pop(0).split("|")
            assert set(names) <= set(command.commands), line
            command = command.commands[names[0]]
        known = {name for one in command.params for name in (*one.opts, *one.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])
