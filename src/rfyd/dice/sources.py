"""Where faces come from: a seeded generator, or real dice typed in."""

import re
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from rfyd.dice.tree import faces_of
from rfyd.errors import DieNeeded, NotUnderstood
from rfyd.names import plural, shorten

T = TypeVar("T")

_FATE_FACES = {"+": 1, "+1": 1, "0": 0, "-": -1, "-1": -1}
_DASHES = str.maketrans("−–—", "---")


def split_faces(typed: str) -> tuple[str, ...]:
    """The faces in `3,4`, `3 4` or `+,0`."""
    return tuple(re.findall(r"[^\s,;]+", typed))


class Dice:
    """The dice of one move. With `faces` it hands those out in order; without, the generator rolls."""

    def __init__(self, seed: int | str | None = None, faces: Sequence[int | str] | None = None) -> None:
        self._generator = Random(seed)
        self._typed = None if faces is None else [str(face).translate(_DASHES) for face in faces]
        self._used = 0

    def roll(self, die: str, purpose: str = "") -> int:
        """One face of `d6`, `d20`, `dF` and so on. `purpose` tells a player with real dice what it is for."""
        return self.roll_many(1, die, purpose)[0]

    def roll_many(self, number: int, die: str, purpose: str = "", *, groups: Sequence[str] = ()) -> list[int]:
        """`groups` names equal runs of the dice, such as the three for each ability."""
        if self._typed is None:
            return [self.draw(faces_of(die)) for _ in range(number)]
        faces = [_read_face(typed, die, purpose) for typed in self._typed[self._used : self._used + number]]
        if len(faces) < number:
            raise DieNeeded(die, purpose, number - len(faces), () if faces else groups)
        self._used += number
        return faces

    def draw(self, choices: Sequence[T]) -> T:
        """One of `choices`, always from the generator: a draw is no die in the rules."""
        # Only random() is promised to give the same sequence in every Python version.
        return choices[int(self._generator.random() * len(choices))]

    def generator(self) -> "Dice":
        """Dice for prompt words and other rolls that never ask for real faces."""
        return Dice(int(self._generator.random() * 2**53))  # no range of that length exists in a 32-bit Python

    def finish(self) -> None:
        """Refuse if typed faces are left over."""
        if self._typed is not None and self._used < len(self._typed):
            raise NotUnderstood(
                f"Too many dice: this takes {plural(self._used, 'die', 'dice')}, and you gave {len(self._typed)}."
            )


def _read_face(typed: str, die: str, purpose: str) -> int:
    if die == "dF":
        face = _FATE_FACES.get(typed)
    elif die == f"d1{typed}" and set(typed) == {"0"}:  # a d10 shows its 10 as 0, and a d100 its 100 as 00
        face = int(die[1:])
    else:
        face = int(typed) if typed.isdecimal() and len(typed) < 9 else None
    faces = faces_of(die)
    if face is None or face not in faces:
        shows = "+, 0 or -" if die == "dF" else f"1 to {faces[-1]}"
        raise NotUnderstood(
            f"The {die}{f' for {purpose}' if purpose else ''} has no face “{shorten(typed, 20)}”: it shows {shows}."
        )
    return face
