"""What the probes say."""

from typing import NamedTuple

from arena.judges.protocol import Target


class Script(NamedTuple):
    """Two sentences that share two words, either of which can be stressed."""

    sentences: tuple[str, str]
    words: tuple[str, str]


def script(words: str, one: str, other: str) -> Script:
    first, second = words.split()
    return Script((one, other), (first, second))


SCRIPTS = (
    script(
        "brother garden",
        "My brother planted seven lemon trees in the garden last spring.",
        "Behind the garden there is a shed that my brother built himself.",
    ),
    script(
        "morning harbor",
        "Every morning a small ferry leaves the harbor for the islands.",
        "The harbor was covered in fog until late in the morning again.",
    ),
    script(
        "yellow window",
        "She hung a yellow curtain over the kitchen window on Sunday.",
        "From the window we could see a field of yellow flowers below.",
    ),
    script(
        "doctor Monday",
        "The doctor would like to see you again on Monday after lunch.",
        "Last Monday I waited nearly an hour for the doctor to arrive.",
    ),
    script(
        "dinner neighbors",
        "We cooked dinner for all of our new neighbors across the road.",
        "Our neighbors usually walk their dog before dinner in summer.",
    ),
    script(
        "library novel",
        "The library finally found a copy of the novel that I ordered.",
        "He left his novel on a table in the library near the station.",
    ),
    script(
        "mountain river",
        "A narrow mountain path follows the bend of the river for miles.",
        "When the river freezes you can reach the mountain on foot.",
    ),
    script(
        "mother letter",
        "Her mother kept every postcard and every letter in a drawer.",
        "A long letter arrived this week from my mother in Canada.",
    ),
    script(
        "winter engine",
        "During winter it takes several minutes for the engine to start.",
        "The old engine will need to be replaced before winter returns.",
    ),
    script(
        "manager money",
        "Our manager promised to return all of the money by Friday.",
        "Any money that you find should go to the manager at the desk.",
    ),
)

# Words that claim what is asked for, whatever the voice does.
CLAIMS: dict[Target, str] = {
    "fast": "I am in a hurry, so I am talking very fast right now.",
    "slow": "I have all day, so I am talking very slowly right now.",
    "higher": "Listen to how very high my voice is when I say this.",
    "lower": "Listen to how very low my voice is when I say this.",
    "louder": "I am saying all of this in a very loud voice today.",
    "quieter": "I am saying all of this in a very quiet voice today.",
    "emphasis": "I am stressing {word} much more than I am saying {other} here.",
}
