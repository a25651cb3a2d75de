"""Turns a chart's SVG into a PNG, which is faster than drawing it again."""

import importlib.util
from pathlib import Path

import resvg_py

_DPI = 110


def as_png(svg: bytes) -> bytes:
    # The font that the chart was laid out with, found without the cost of loading Matplotlib.
    matplotlib = importlib.util.find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    font = Path(matplotlib.origin).with_name("mpl-data") / "fonts" / "ttf" / "DejaVuSans.ttf"
    return resvg_py.svg_to_bytes(
        svg.decode(), dpi=_DPI, skip_system_fonts=True, font_files=[str(font)]
    )
