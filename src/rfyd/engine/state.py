"""Where a campaign stands. Only events change it, and neither the journal nor the notebook is part of it."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct, field
from msgspec.structs import asdict

from rfyd.engine.adventure import Adventure, Ended, Idea
from rfyd.engine.clash import Clash
from rfyd.engine.conflict_rules import DRAFT, PREFIX, ConflictRules
from rfyd.errors import Ambiguous, NotAllowed
from rfyd.free_names import free_names
from rfyd.names import fold, listing, pick

Ability: TypeAlias = Literal["str", "dex", "con", "int", "wis", "cha"]
Status: TypeAlias = Literal["active", "down", "dead", "retired", "beaten"]
Armor: TypeAlias = Literal["none", "light", "medium", "heavy"]
UsageDie: TypeAlias = Literal["d20", "d12", "d10", "d8", "d6", "d4"]
Category: TypeAlias = Literal["tag", "aspect", "item", "scar", "condition"]

ABILITIES: tuple[Ability, ...] = ("str", "dex", "con", "int", "wis", "cha")
CATEGORIES: tuple[Category, ...] = ("tag", "aspect", "item", "scar", "condition")


class HouseRules(Struct):
    modifiers: Literal["corrected", "printed"] = "corrected"
    ties: Literal["fail", "succeed"] = "fail"
    miss: Literal["hurts", "safe"] = "hurts"
    crit_damage: Literal["double", "normal"] = "double"
    zero_hp: Literal["choose", "dead"] = "choose"
    recovery: Literal["1d4", "full", "none"] = "1d4"
    scenes_per_level: int = 9
    oracle: str = "fate"
    oracle_likely: str = "same"
    oracle_unlikely: str = "same"
    conflict: ConflictRules = DRAFT

    def settings(self) -> dict[str, int | str]:
        """Each house rule's name with its value, as a player types it."""
        return {name: value for name, value in asdict(self).items() if name != "conflict"} | self.conflict.settings()

    def changes(self) -> dict[str, int | str]:
        """The settings that differ from the defaults."""
        usual = HouseRules().settings()
        return {name: value for name, value in self.settings().items() if value != usual[name]}

    def set(self, name: str, value: int | str) -> None:
        if name.startswith(PREFIX):
            self.conflict = self.conflict.changed({name: value})
        else:
            setattr(self, name, value)


class World(Struct):
    genre: str = ""
    setting: str = ""
    tech: str = ""
    premise: str = ""
    assumptions: list[str] = []


class Fighter(Struct, kw_only=True):
    """Anyone with an HP track. Names are unique among them."""

    name: str
    hp: int
    max_hp: int
    ap: int = 0
    max_ap: int = 0
    status: Status = "active"

    @property
    def in_play(self) -> bool:
        return self.status in ("active", "down")

    @property
    def unhurt(self) -> bool:
        return self.hp == self.max_hp and self.ap == self.max_ap


class NamedTrack(Struct):
    """Such as Nerve. It takes a consequence only where that fits whole, and never kills."""

    name: str
    points: int
    size: int


class Character(Fighter, kw_only=True):
    """A hero, or an ally, who has no abilities or traits."""

    kind: Literal["hero", "ally"]
    abilities: dict[Ability, int] = {}
    concept: str = ""
    tags: list[str] = []
    aspects: list[str] = []
    items: list[str] = []
    scars: list[str] = []
    conditions: list[str] = []
    tracks: list[NamedTrack] = []
    armor: dict[str, Armor] = {}
    purchase_power: UsageDie | None = None
    supplies: dict[str, UsageDie | None] = {}
    pack: dict[str, int] = {}
    level: int = 1
    scenes: int = 0  # completed, and not yet spent on a level
    may_swap: bool = False

    def traits(self, category: Category) -> list[str]:
        lists = (self.tags, self.aspects, self.items, self.scars, self.conditions)
        return lists[CATEGORIES.index(category)]


class Monster(Fighter, kw_only=True):
    level: str
    damage: str
    dc: int


class Thread(Struct):
    name: str
    notes: str = ""
    status: Literal["open", "closed"] = "open"
    clock: int = 0  # segments; 0 is no clock
    progress: int = 0


class Scene(Struct):
    number: int
    location: str = ""
    purpose: str = ""
    pieces: list[str] = []


class ConflictDie(Struct):
    face: int
    nulled: bool = False
    narrated: bool = False


class Conflict(Struct):
    goal: str
    method: str
    party: list[str]
    danger: int
    nulls: int
    dice: list[ConflictDie]
    narrators: list[str] = []  # who takes turns, the next one first
    rules: ConflictRules = DRAFT  # those that it was rolled under

    def cost(self, place: int) -> int:
        """The consequence of the die at this place in `dice`, which is 0 for a safe one."""
        die = self.dice[place]
        return 0 if die.nulled else self.rules.consequence(die.face, self.danger)

    @property
    def costs(self) -> list[int]:
        """The consequences that are still to be placed, highest first."""
        return sorted(map(self.cost, self.pile(safe=False)), reverse=True)

    @property
    def retreat_price(self) -> int:
        return self.rules.retreat_price(self.costs)

    def is_safe(self, die: ConflictDie) -> bool:
        return die.nulled or die.face >= self.danger

    def pile(self, *, safe: bool) -> list[int]:
        """The places in `dice` of one pile's dice that are still to be narrated, highest face first."""
        places = [at for at, die in enumerate(self.dice) if not die.narrated and self.is_safe(die) == safe]
        return sorted(places, key=lambda at: -self.dice[at].face)

    def faces(self, *, safe: bool) -> list[int]:
        return [self.dice[at].face for at in self.pile(safe=safe)]

    @property
    def begun(self) -> bool:
        """Whether a die has been narrated, which closes both the Nulls and the retreat."""
        return any(die.narrated for die in self.dice)


class State(Struct):
    world: World = field(default_factory=World)
    ready_world: str = ""  # the name of the library's world that the campaign's own began as
    holds_world: bool = False  # False where the tables are still only the library's
    own_lists: list[str] = []  # the headings that the player has set, which a change of world leaves alone
    oracles_held: list[str] = []  # the keys of the oracle's tables that the campaign holds
    rules: HouseRules = field(default_factory=HouseRules)
    characters: list[Character] = []
    monsters: list[Monster] = []
    threads: list[Thread] = []
    scene: Scene | None = None
    scenes_completed: int = 0
    conflict: Conflict | None = None
    retreated: bool = False
    place: str = ""  # the id of the page where the party is
    stars: list[int] = []  # the numbers of the starred entries
    adventure: Adventure | None = None
    ended: Ended | None = None
    beaten: list[str] = []  # the opponents of the adventures that were won
    ideas: list[Idea] = []  # on offer
    dealt: dict[str, list[int]] = {}  # the rows that ideas have used, by table
    lately: list[str] = []  # the pages that ideas named last
    clashes: list[Clash] = []  # those of a merge that no player has settled yet

    @property
    def fighters(self) -> list[Fighter]:
        return [*self.characters, *self.monsters]

    @property
    def active(self) -> list[Character]:
        return [character for character in self.characters if character.status == "active"]

    @property
    def down(self) -> list[Character]:
        return [character for character in self.characters if character.status == "down"]

    def named(self, name: str) -> Character:
        """The character of exactly this name, as events give it."""
        return {character.name: character for character in self.characters}[name]

    def fighter(self, name: str) -> Fighter:
        return {fighter.name: fighter for fighter in self.fighters}[name]

    def find(self, who: str, among: list[Character] | None = None) -> Character:
        """The character that a player means. No name means the only one of `among`, or else the only hero in play."""
        if not self.characters:
            raise NotAllowed("There is nobody in the party yet.", advice="Make a hero first: /hero Ada")
        if who:
            return self.named(pick("character", who, (character.name for character in self.characters)))
        in_play = [character for character in self.characters if character.in_play]
        choices = among or [each for each in in_play if each.kind == "hero"] or in_play or self.characters
        if len(choices) > 1:
            raise Ambiguous(f"Say who: {listing((character.name for character in choices[:12]), 'or')}.")
        return choices[0]

    def find_active(self, who: str) -> Character:
        character = self.find(who)
        if character.status == "down":
            raise NotAllowed(
                f"{character.name} is down.", advice="Choose first: /spare them with a scar, or let them /die."
            )
        if character.status != "active":
            raise NotAllowed(f"{character.name} is {character.status}, and takes no further part.")
        return character

    def find_fighter(self, who: str) -> Fighter:
        if not who or not self.fighters:
            return self.find(who)
        return self.fighter(pick("character or monster", who, (fighter.name for fighter in self.fighters)))

    def claim(self, name: str) -> None:
        """Refuse a name that a character or a monster has already."""
        for fighter in self.fighters:
            if fold(fighter.name) == fold(name):
                free = numbered(name, [each.name for each in self.fighters])
                raise NotAllowed(f"The name {fighter.name} is taken. Choose another, such as “{free}”.").of_value(name)


def unnumbered(name: str) -> str:
    """`Goblin` for `Goblin 2`."""
    return re.sub(r"\s+\d+$", "", name)


def numbered(name: str, taken: list[str]) -> str:
    """The name if it is free, or else the first free one of `Goblin 2`, `Goblin 3` and so on."""
    folded = set(map(fold, taken))
    names = free_names(lambda n: f"{unnumbered(name)} {n}" if n > 1 else name, lambda each: fold(each) in folded)
    return next(names)


def as_hero(character: Character, lacks: str) -> Character:
    if character.kind != "hero":
        raise NotAllowed(f"{character.name} is an ally, and allies have no {lacks}.")
    return character
