"""The numbers of the conflict mechanic as one value, which play, odds, wording and the report all read."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import pick, plural, shorten

Difficulty: TypeAlias = Literal["easy", "normal", "hard", "very-hard"]
Danger: TypeAlias = Literal["low", "medium", "high", "crazy"]
PoolDie: TypeAlias = Literal["d6", "d4", "d8", "d10", "d12"]
CostRule: TypeAlias = Literal["face", "double", "one", "gap"]
Mercy: TypeAlias = Literal["on", "off"]
RetreatRule: TypeAlias = Literal["highest", "lowest", "half", "free"]

DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
DANGERS: tuple[Danger, ...] = get_args(Danger)
RETREAT_RULES: tuple[RetreatRule, ...] = get_args(RetreatRule)
MAX_PARTICIPANTS = 30
PREFIX = "conflict_"


class Setting(NamedTuple):
    """One house rule for conflicts. Its value is one of `choices`, or else `length` numbers from `least` to `most`."""

    label: str
    meaning: str
    choices: tuple[str, ...] = ()
    least: int = 0
    most: int = 0
    length: int = 1

    @property
    def allowed(self) -> str:
        return f"{'a whole number' if self.length == 1 else 'four whole numbers'} from {self.least} to {self.most}"


SETTINGS = {
    "conflict_die": Setting("Die", "The die of a conflict's pool.", get_args(PoolDie)),
    "conflict_danger": Setting("Danger numbers", "The danger numbers, from Low to Crazy.", (), 1, 13, 4),
    "conflict_difficulty": Setting("Difficulty dice", "The dice added, from Easy to Very Hard.", (), 0, 6, 4),
    "conflict_cap": Setting("Most dice rolled", "The most dice that a conflict rolls.", (), 1, 20),
    "conflict_overflow": Setting("Face past the cap", "The face of each die past the cap. 0 drops them.", (), 0, 12),
    "conflict_resources": Setting("Most resources", "The most resources that a conflict can take.", (), 0, 6),
    "conflict_resource_dice": Setting("Dice per resource", "The dice that a resource adds.", (), 0, 2),
    "conflict_resource_nulls": Setting("Nulls per resource", "The Nulls that a resource gives.", (), 0, 2),
    "conflict_cost": Setting(
        "Consequence",
        "What a costly die costs: its face, double that, one, or its gap to the danger number.",
        get_args(CostRule),
    ),
    "conflict_mercy": Setting("Mercy", "Whether an unhurt character survives any first consequence.", get_args(Mercy)),
    "conflict_retreat": Setting(
        "Price of retreat",
        "What a retreat costs one participant: the highest consequence, the lowest, half their sum, or nothing.",
        RETREAT_RULES,
    ),
}


class ConflictRules(Struct, frozen=True, omit_defaults=True):
    """The defaults are the author's draft, and our rulings where it is silent. They are stored, so never change one."""

    die: PoolDie = "d6"
    danger: tuple[int, ...] = (3, 4, 5, 6)
    difficulty: tuple[int, ...] = (0, 1, 2, 3)
    cap: int = 12
    overflow: int = 1
    resources: int = 3
    resource_dice: int = 1
    resource_nulls: int = 1
    cost: CostRule = "face"
    mercy: Mercy = "on"
    retreat: RetreatRule = "highest"

    @property
    def sides(self) -> int:
        return int(self.die[1:])

    @property
    def danger_numbers(self) -> dict[Danger, int]:
        return dict(zip(DANGERS, self.danger, strict=True))

    @property
    def difficulty_dice(self) -> dict[Difficulty, int]:
        return dict(zip(DIFFICULTIES, self.difficulty, strict=True))

    def pool_size(self, participants: int, difficulty: Difficulty, resources: int) -> int:
        """The dice before the cap."""
        return participants + self.difficulty_dice[difficulty] + resources * self.resource_dice

    def check_resources(self, spent: int) -> None:
        if spent > self.resources:
            most = f"At most {plural(self.resources, 'resource')}" if self.resources else "No resources"
            raise NotAllowed(f"{most} can be spent on a conflict.")

    def past_cap(self, pool_size: int) -> str:
        """A sentence on the dice that will not be rolled, if there are any."""
        if (over := pool_size - self.cap) <= 0:
            return ""
        fate = f"counted as {self.overflow}" if self.overflow else "dropped"
        return f"Only {self.cap} of the {pool_size} dice {'is' if self.cap == 1 else 'are'} rolled. " + (
            f"The other is {fate}." if over == 1 else f"The other {over} are {'each ' if self.overflow else ''}{fate}."
        )

    def unrolled(self, pool_size: int) -> list[int]:
        """The faces of the dice past the cap."""
        return [self.overflow] * (pool_size - self.cap) if self.overflow else []

    def consequence(self, face: int, danger_number: int) -> int:
        """The points that a die costs, which is 0 for a safe one."""
        if face >= danger_number:
            return 0
        return {"face": face, "double": 2 * face, "one": 1, "gap": danger_number - face}[self.cost]

    def null_order(self, face: int, danger_number: int) -> tuple[int, int]:
        """A key that sorts first the dice on which a Null saves the most."""
        return -self.consequence(face, danger_number), -face

    def retreat_price(self, consequences: Sequence[int]) -> int:
        if not consequences or self.retreat == "free":
            return 0
        if self.retreat == "half":
            return (sum(consequences) + 1) // 2
        return max(consequences) if self.retreat == "highest" else min(consequences)

    def settings(self) -> dict[str, int | str]:
        """Each house rule's name with its value, as a player types it."""
        return {
            PREFIX + name: ",".join(map(str, value)) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
        }

    def changes(self) -> dict[str, int | str]:
        """The settings that differ from the draft's."""
        draft = DRAFT.settings()
        return {name: value for name, value in self.settings().items() if value != draft[name]}

    def changed(self, settings: Mapping[str, int | str]) -> "ConflictRules":
        """These rules with some house rules set, each from what a player typed."""
        return replace(self, **{name.removeprefix(PREFIX): _read(name, str(value)) for name, value in settings.items()})


DRAFT = ConflictRules()


def _read(name: str, typed: str) -> Any:
    setting = SETTINGS[name]
    if setting.choices:
        typed = f"d{typed}" if name == "conflict_die" and typed.isdecimal() else typed
        return pick(f"value of {name} named", typed, setting.choices, whole=True)
    words = re.findall(r"[^\s,;/]+", typed)
    numbers = tuple(int(word) for word in words if word.isdecimal() and len(word) < 9)
    if not (
        len(words) == len(numbers) == setting.length and setting.least <= min(numbers) <= max(numbers) <= setting.most
    ):
        raise NotUnderstood(f"{name} is {setting.allowed}, such as {DRAFT.settings()[name]}, not “{shorten(typed)}”.")
    return numbers if setting.length > 1 else numbers[0]
