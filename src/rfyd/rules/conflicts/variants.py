"""Named variants of the conflict mechanic, and the move that takes up a whole variant at once."""

from typing import Annotated, Literal, NamedTuple, TypeAlias

from msgspec.structs import asdict

from rfyd.engine import WORD, Move, Turn
from rfyd.engine.conflict_rules import DRAFT, PREFIX, ConflictRules, CostRule, Mercy, PoolDie, RetreatRule
from rfyd.errors import NotAllowed
from rfyd.rules.house import RuleSet

PresetName: TypeAlias = Literal["draft", "heroic", "wide", "tally", "grim"]


class Preset(NamedTuple):
    title: str
    about: str
    rules: ConflictRules


PRESETS: dict[PresetName, Preset] = {
    "draft": Preset("The draft", "The author’s own numbers, pictured for 6-point characters.", DRAFT),
    "heroic": Preset(
        "For RFYD heroes",
        "Consequences count double, so that heroes of 11 HP face the choice that 6-point characters do.",
        ConflictRules(cost="double"),
    ),
    "wide": Preset(
        "Wider dice",
        "A pool of d8s, with the danger numbers spread to match.",
        ConflictRules(die="d8", danger=(3, 5, 6, 8)),
    ),
    "tally": Preset(
        "One point a die",
        "Every costly die costs 1, and difficulty adds twice the dice: more to tell, and less to add up.",
        ConflictRules(cost="one", difficulty=(0, 2, 4, 6)),
    ),
    "grim": Preset(
        "No mercy",
        "One consequence can kill, and a retreat costs half of the whole price.",
        ConflictRules(mercy="off", retreat="half"),
    ),
}


class Variant(Move, frozen=True, tag="variant", chapter="Conflicts"):
    """Set all the conflict house rules at once: to a named starting point, with any changes. One /undo takes it back.

    /variant heroic
    /variant draft die=d8 danger=3,5,6,8
    """

    start: Annotated[PresetName, WORD]
    die: PoolDie | None = None
    danger: tuple[int, ...] = ()
    difficulty: tuple[int, ...] = ()
    cap: int | None = None
    overflow: int | None = None
    resources: int | None = None
    resource_dice: int | None = None
    resource_nulls: int | None = None
    cost: CostRule | None = None
    mercy: Mercy | None = None
    retreat: RetreatRule | None = None

    def decide(self, turn: Turn) -> None:
        typed = {
            PREFIX + name: ",".join(map(str, value)) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
            if name != "start" and value not in (None, ())
        }
        was, now = turn.state.rules.conflict.settings(), PRESETS[self.start].rules.changed(typed).settings()
        if was == now:
            raise NotAllowed("This campaign plays by those conflict rules already.")
        for name in now:
            if was[name] != now[name]:
                turn.record(RuleSet(name, was[name], now[name]))
