"""The outline that Markdown and the book share: the world, the chapters, and who was in them."""

from collections.abc import Iterator
from itertools import groupby

from rfyd.engine import Card
from rfyd.engine.state import ABILITIES, CATEGORIES, Character, State, Thread
from rfyd.engine.terms import signed, term
from rfyd.export.adventure_parts import Part
from rfyd.export.manuscript import HOST, Chapter, Manuscript, distinct
from rfyd.export.passages import Mechanics, Passage, passages
from rfyd.names import listing
from rfyd.rules.heroes.creation import PURCHASE_POWER, modifier
from rfyd.rules.notebook.world import PARTS
from rfyd.wording.detail import Detail
from rfyd.wording.entries import signature
from rfyd.wording.recap import named_tracks
from rfyd.wording.sheet import items, pack


class Section:
    """A chapter as it is printed. What comes before the first scene has no `scene`."""

    def __init__(self, chapter: Chapter, detail: Detail) -> None:
        self._chapter, self._detail = chapter, detail
        self.scene, self.opening, self.part = chapter.scene, chapter.opening.number, chapter.part
        # Whether it is more than bookkeeping.
        self.told = bool(self.scene) or any(
            passage.prose or passage.beats or detail == "play" for passage in self.passages()
        )
        self.heading = self.scene.card() if self.scene else Card("scene", "Prologue" if self.told else "Setting up")

    def passages(self) -> Iterator[Passage]:
        epilogues = {entry.number for entry in self._chapter.epilogues}
        for passage in passages(
            (entry for entry in self._chapter.entries() if entry.number not in epilogues), self._detail
        ):
            if self._detail == "story":
                passage.mechanics = []
            if passage:
                yield passage


class Story:
    def __init__(self, manuscript: Manuscript, detail: Detail) -> None:
        self.manuscript, self.state, self.detail = manuscript, manuscript.state, detail
        self.story_only = detail == "story"
        sections = (Section(chapter, detail) for chapter in manuscript.chapters)
        self.sections = [section for section in sections if section.told or any(section.passages())]
        self.epilogues = list(passages(entry for chapter in manuscript.chapters for entry in chapter.epilogues))
        # Bookkeeping alone is no way to open a story, so it goes to the back.
        self.setup = self.sections.pop(0) if len(self.sections) > 1 and not self.sections[0].told else None

    def parts(self) -> Iterator[tuple[Part | None, Iterator[Section]]]:
        """The sections in runs: those of one adventure, or of none."""
        return groupby(self.sections, lambda section: section.part)

    def byline(self, passage: Passage) -> str:
        return byline(self.manuscript, passage)

    def player(self, mechanics: Mechanics) -> str:
        is_signed = self.manuscript.players and mechanics.signed
        return signature(mechanics.author or HOST, mechanics.editors, HOST) if is_signed else ""


def byline(manuscript: Manuscript, passage: Passage) -> str:
    is_signed = manuscript.players and passage.signed
    return signature(listing(distinct(passage.authors)), distinct(passage.editors)) if is_signed else ""


def world_facts(state: State) -> list[tuple[str, str]]:
    return [(term(part), text) for part in PARTS if (text := getattr(state.world, part))]


def house_rules(state: State) -> list[str]:
    """Those that differ from the default."""
    return [f"{name} {now}" for name, now in state.rules.changes().items()]


def scores(hero: Character, state: State) -> list[tuple[str, int, str]]:
    """Each ability with its score and its modifier. An ally has none."""
    known = ((ability, hero.abilities[ability]) for ability in ABILITIES if ability in hero.abilities)
    return [(term(ability), score, signed(modifier(score, state.rules))) for ability, score in known]


def rank_and_points(character: Character) -> str:
    rank = f"Level {character.level} hero" if character.kind == "hero" else "Ally"
    armor = f", {character.ap} of {character.max_ap} AP" if character.max_ap else ""
    return f"{rank}, {character.hp} of {character.max_hp} HP{armor}"


def sheet_facts(character: Character) -> list[tuple[str, str]]:
    lists = {f"{kind.title()}s": items(character) if kind == "item" else character.traits(kind) for kind in CATEGORIES}
    lists["Tracks"] = named_tracks(character)
    lists["Supplies"] = [f"{name} {die or '(depleted)'}" for name, die in character.supplies.items()]
    lists["Pack"] = pack(character)
    if character.kind == "hero":
        die = character.purchase_power
        lists["Purchase Power"] = [f"{PURCHASE_POWER[die]} {die}" if die else "depleted"]
    return [(label, "; ".join(each)) for label, each in lists.items() if each]


def clock(thread: Thread) -> str:
    return f"clock {thread.progress} of {thread.clock}" if thread.clock else ""
