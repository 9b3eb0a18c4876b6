"""A hero's Concept, Tags, Aspects, Items, scars and conditions, and the armour among the Items."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from rfyd.engine import MAX_ENTRY, MAX_NAME, Card, Event, Move, NewProse, Syntax, Turn, Who, Written, lonelog
from rfyd.engine.notebook import PageIndex
from rfyd.engine.state import CATEGORIES, Armor, Category, Character, State, as_hero
from rfyd.engine.terms import term
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import fold, one_line, pick, printable
from rfyd.rules.notebook.renaming import page_called
from rfyd.rules.overwrite_guard import Existing, Guard, Seen

ARMOR_POINTS: dict[Armor, int] = {"none": 0, "light": 2, "medium": 4, "heavy": 6}
CONCEPT = "concept"


def category_word(category: Category) -> str:
    """The rules' own terms have a capital."""
    return category if category in ("scar", "condition") else term(category)


class ConceptSet(Event, frozen=True, tag="concept-set"):
    who: str
    concept: str

    def apply(self, state: State) -> None:
        state.named(self.who).concept = self.concept

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return page_called(notebook, "character", self.who)

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        return (Written(page, CONCEPT, self.concept) for page in pages)

    def without(self, part: str) -> Event:
        return replace(self, concept="")

    def card(self) -> Card:
        return Card("note" if self.concept else "edit", f"{self.who}'s Concept: {self.concept or 'left blank'}")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        if self.concept:
            yield lonelog.tag("PC", self.who, f"concept:{lonelog.value(self.concept).replace(',', '，')}")


class TraitChanged(Event, frozen=True, tag="trait-changed"):
    """With no `was` the trait is new, and with no `now` it is gone."""

    who: str
    category: Category
    was: str
    now: str

    def apply(self, state: State) -> None:
        character = state.named(self.who)
        traits = character.traits(self.category)
        at = traits.index(self.was) if self.was else len(traits)
        traits[at : at + 1] = [self.now] if self.now else []
        if self.category == "item" and (armor := character.armor.pop(self.was, None)) and self.now:
            character.armor[self.now] = armor

    def card(self) -> Card:
        category = category_word(self.category)
        if self.was and self.now:
            return Card("note", f"{self.who}'s {category} “{self.was}” is now “{self.now}”")
        return Card("note", f"{self.who} {'gains' if self.now else 'loses'} the {category} “{self.now or self.was}”")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.tag(
            "PC", self.who, self.was and f"-{lonelog.value(self.was)}", self.now and f"+{lonelog.value(self.now)}"
        )


class ArmorWorn(Event, frozen=True, tag="armor-worn"):
    who: str
    item: str
    armor: Armor
    ap: int
    max_ap: int

    def apply(self, state: State) -> None:
        character = state.named(self.who)
        character.ap, character.max_ap = self.ap, self.max_ap
        character.armor.pop(self.item, None)
        if self.armor != "none":
            character.armor[self.item] = self.armor

    def card(self) -> Card:
        armor = "no longer armour" if self.armor == "none" else f"{self.armor} armour"
        return Card("note", f"{self.who}'s {self.item} is {armor}", f"{self.ap} of {self.max_ap} AP")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.tag("PC", self.who, f"AP {self.ap}")


def categories(character: Character) -> dict[str, Category]:
    """Each trait, condition and scar, with its category. A scar worded like a trait never hides it."""
    known: dict[str, Category] = {}
    for category in sorted(CATEGORIES, key=lambda each: each == "scar"):
        for trait in character.traits(category):
            known.setdefault(trait, category)
    return known


def _find(character: Character, typed: str, known: list[str]) -> str:
    """Scars may differ by letter case alone, so the exact spelling counts first, and then the oldest."""
    distinct = {fold(trait): trait for trait in reversed(known)}
    what = f"trait of {character.name} named"
    return typed if typed in known else pick(what, typed, reversed(distinct.values()), whole=True)


def add(turn: Turn, character: Character, category: Category, trait: str) -> None:
    if category != "scar":
        claim(character if category == "condition" else as_hero(character, "traits"), trait)
    turn.record(TraitChanged(character.name, category, "", trait))


def has(character: Character, trait: str) -> bool:
    """Whether a trait or a condition has these words already."""
    return any(fold(other) == fold(trait) and kind != "scar" for other, kind in categories(character).items())


def claim(character: Character, trait: str, but: str = "") -> None:
    """`use=` names a trait without its category, so no two may share a name."""
    if fold(trait) == CONCEPT:
        raise NotAllowed("“Concept” stands for the hero's Concept in use=. Choose another word.")
    for other, category in categories(character).items():
        if fold(other) == fold(trait) and other != but and category != "scar":
            raise NotAllowed(f"{character.name} already has the {category_word(category)} {other}.")


def wear(turn: Turn, hero: Character, item: str, armor: Armor) -> None:
    """Only the best armour counts. Points already lost stay lost."""
    best = max(ARMOR_POINTS[each] for each in (hero.armor | {item: armor}).values())
    turn.record(ArmorWorn(hero.name, item, armor, max(0, best - (hero.max_ap - hero.ap)), best))


def give_starting(
    turn: Turn,
    who: str,
    concept: str,
    tags: tuple[str, ...],
    aspects: tuple[str, ...],
    items: tuple[str, ...],
    armor: Armor,
) -> None:
    """A new hero's traits, if any. Armour with no Item to mark becomes an Item of its own."""
    worn = None if armor == "none" else armor
    Trait(who, concept or None, tags, aspects, items or ((f"{worn.title()} armour",) if worn else ()), worn).decide(
        turn
    )


class Trait(Move, frozen=True, tag="trait", chapter="Sheets"):
    """Add Tags, Aspects, Items, a scar or a condition, or set the Concept. armor= marks the first Item, new or not.

    /trait Ada tag="Lock picker" item="Mail shirt" armor=medium
    /trait Ada condition="Sprained wrist"
    """

    who: Who = ""
    concept: NewProse = None
    tag: tuple[str, ...] = ()
    aspect: tuple[str, ...] = ()
    item: tuple[str, ...] = ()
    armor: Armor | None = None
    scar: str = ""
    seen: Seen = ()
    existing: Existing = None
    condition: str = ""

    def decide(self, turn: Turn) -> None:
        character, items = turn.state.find(self.who), list(self.item)
        if self.concept is not None:
            self.set_concept(turn, as_hero(character, "Concept"), self.concept)
        if self.armor and not items:
            raise NotUnderstood('Say which Item is the armour, as in item="Mail shirt" armor=medium.')
        owned = [item for item in character.items if self.armor and fold(item) == fold(items[0])]
        added = (
            self.tag,
            self.aspect,
            items[len(owned) :],
            *([one] if one else [] for one in (self.scar, self.condition)),
        )
        for category, traits in zip(CATEGORIES, added, strict=True):
            for trait in traits:
                add(turn, character, category, trait)
        if self.armor and (owned or self.armor != "none"):
            wear(turn, character, (owned or items)[0], self.armor)
        if not turn.events:
            raise NotUnderstood("Give concept=, tag=, aspect=, item=, scar= or condition=.")

    def set_concept(self, turn: Turn, hero: Character, concept: str) -> None:
        concept = Guard(self.seen, self.existing).text(CONCEPT, hero.concept, concept, "the Concept")
        turn.record(ConceptSet(hero.name, concept))


class Reword(Move, frozen=True, kw_only=True, tag="reword", chapter="Sheets"):
    """Reword a trait, a scar, a condition or the Concept.

    /reword Ada Climber Cat burglar
    """

    who: Who = ""
    trait: Annotated[str, Syntax("word", "trait", MAX_ENTRY)]
    text: Annotated[str, Syntax("text", limit=MAX_ENTRY)]

    def decide(self, turn: Turn) -> None:
        character = turn.state.find(self.who)
        known = categories(character)
        was = _find(character, self.trait, [*known, CONCEPT])
        if was not in known:
            turn.record(ConceptSet(as_hero(character, "Concept").name, self.text))
            return
        now = one_line(self.text)
        if known[was] != "scar":
            if len(now) > MAX_NAME or printable(now) != now:
                raise NotAllowed(f"A trait is plain text of at most {MAX_NAME} characters.")
            claim(character, now, but=was)
        turn.record(TraitChanged(character.name, known[was], was, now))


class Drop(Move, frozen=True, kw_only=True, tag="drop", chapter="Sheets"):
    """Remove a trait, a scar or a condition. With scar=yes a condition becomes a scar.

    /drop Ada Rope
    /drop Ada "Sprained wrist" scar=yes
    """

    who: Who = ""
    trait: Annotated[str, Syntax("word", "trait", MAX_ENTRY)]
    scar: bool = False

    def decide(self, turn: Turn) -> None:
        character = turn.state.find(self.who)
        known = categories(character)
        was = _find(character, self.trait, list(known))
        if self.scar and known[was] != "condition":
            raise NotAllowed(f"Only a condition becomes a scar, and “{was}” is not one.")
        if was in character.armor:
            wear(turn, character, was, "none")
        turn.record(TraitChanged(character.name, known[was], was, ""))
        if self.scar:
            add(turn, character, "scar", was)
