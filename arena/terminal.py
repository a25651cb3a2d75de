"""Text from people, agents and servers must not steer a terminal."""


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
