"""Text for a terminal."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """Replaces control characters, so that text from outside cannot steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
