"""`arena serve`."""

from pathlib import Path
from typing import Annotated

import typer

DEMO = Path("arena-demo")


def serve(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[STUDY]", help=f"Without one, the demo study in ./{DEMO}."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Run a study, or the demo."""
    from arena.catalog.new_study import write_study
    from arena.catalog.study import load_study
    from arena.grading.proof import prove
    from arena.server.running import run

    if folder is None and not (DEMO / "study.yaml").exists():
        write_study(DEMO, demo=True)
    run(load_study(folder or DEMO, prove), host, port)
