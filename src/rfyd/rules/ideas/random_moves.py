"""Random worlds, heroes, scenes, monsters and pages. The player can change all of it."""

from typing import Annotated, Literal

from rfyd.engine import WORD, Move, Syntax, Turn, Word
from rfyd.engine.state import numbered
from rfyd.errors import NotUnderstood
from rfyd.rules.fights import combat
from rfyd.rules.fights.world_monsters import monster_in
from rfyd.rules.heroes import creation, traits
from rfyd.rules.ideas.dealt_adventures import deal_adventure, deal_part
from rfyd.rules.ideas.dealt_scenes import deal_scene
from rfyd.rules.ideas.rows import split_armor, split_monster
from rfyd.rules.ideas.what_now import open_dealt_scene
from rfyd.rules.notebook import pages, threads, world
from rfyd.rules.notebook.own_world import take_rules_and_pages, take_tables
from rfyd.rules.rolls.ability_tests import NamedDC
from rfyd.rules.rolls.dealer import Dealer, dealer_for

ReadyWorld = Annotated[str, Syntax(refers="world")]
Thing = Literal["world", "adventure", "hero", "npc", "scene", "monster", "place", "faction", "thread"]


class Random(Move, frozen=True, tag="random", chapter="Rolls"):
    """Make a random world, adventure, hero, NPC, scene, monster, place, faction or thread. from= picks a world.

    /random npc
    /random hero Wren
    /random monster level=hard
    """

    rolls = True
    what: Annotated[Thing, WORD]
    name: Word = ""
    from_: ReadyWorld = ""
    level: combat.Level | None = None
    hp: str = ""
    damage: str = ""
    dc: NamedDC | int | None = None
    existing: world.OverOwnWords = None
    count: int = 1
    part: Literal["goal", "opponent", "stakes"] | None = None

    def decide(self, turn: Turn) -> None:
        if (self.level or self.hp or self.damage or self.dc is not None or self.count != 1) and self.what != "monster":
            raise NotUnderstood("Only a monster takes level=, hp=, damage=, dc= or count=.")
        if self.part and self.what != "adventure":
            raise NotUnderstood("Only an adventure takes part=.")
        if self.what == "world":
            return self.make_world(turn)
        if self.what == "adventure":
            return deal_part(turn, self.part) if self.part else deal_adventure(turn, self.name)
        other = self.from_ and turn.shelf.as_edited(turn.shelf.worlds.find(self.from_))
        ideas = dealer_for(turn, turn.shelf.in_world(other.bodies) if other else None)
        getattr(self, f"make_{self.what}")(turn, ideas)
        return ideas.make_pages(turn)

    def make_world(self, turn: Turn) -> None:
        state, before = turn.state, turn.shelf

        def was_rolled(what: str, text: str) -> bool:
            return any(row.text == text for table in before.generator(what)[:-1] for row in table.rows)

        # What the last random world brought goes. The player's own words stay, unless they say otherwise.
        own = {
            part: text for part in world.PARTS if (text := getattr(state.world, part)) and not was_rolled(part, text)
        }
        taken = take_tables(turn, self.from_ or self.name or turn.dice.draw(before.worlds.names()))
        ideas = Dealer(turn.shelf, turn.dice, state, turn.notebook)
        rolled = {part: ideas.idea(part) if ideas.has_own(part) else "" for part in world.PARTS}
        parts = world.beside_own_words(
            rolled, {part: text for part, text in own.items() if rolled[part]}, self.existing
        )
        for number, assumption in reversed(list(enumerate(state.world.assumptions, 1))):
            if was_rolled("assumption", assumption):
                turn.record(world.Assumed("", number, assumption))
        parts = {part: text for part, text in parts.items() if text or (getattr(state.world, part) and part not in own)}
        turn.record(world.WorldDescribed(parts, taken.name))
        take_rules_and_pages(turn, taken)
        if table := turn.shelf.world.table("Assumption"):
            for assumption in ideas.ideas("assumption", min(3, len(table.rows))):
                turn.record(world.Assumed(assumption))
        ideas.make_pages(turn)

    def make_hero(self, turn: Turn, ideas: Dealer) -> None:
        tags = ideas.ideas("tag", creation.STARTING_TRAITS["tags"])
        aspects = ideas.ideas("aspect", creation.STARTING_TRAITS["aspects"], tags)
        items = ideas.ideas("item", creation.STARTING_TRAITS["items"], tags + aspects)
        gear = sorted(map(split_armor, items), key=lambda item: -traits.ARMOR_POINTS[item[1]])
        name = self.name or ideas.new_name("name")
        armor = gear[0][1] if gear else "none"
        creation.Hero(name, ideas.idea("concept"), tags, aspects, tuple(item for item, _ in gear), armor).decide(turn)

    def make_scene(self, turn: Turn, ideas: Dealer) -> None:
        open_dealt_scene(turn, deal_scene(ideas), self.name)

    def make_monster(self, turn: Turn, ideas: Dealer) -> None:
        name, level, notes = split_monster(row := ideas.idea("monster"))
        if own := monster_in(ideas.shelf.world, row) or monster_in(ideas.shelf.world, name):
            name = own.entry.name
        name = self.name or (name if self.count > 1 else numbered(name, [each.name for each in turn.state.fighters]))
        move = combat.Monster(name, self.level or (None if own else level), self.hp, self.damage, self.dc, self.count)
        move.decide(turn, notes, own)

    def make_npc(self, turn: Turn, ideas: Dealer) -> None:
        pages.Npc(self.name or ideas.new_name("npc"), note=ideas.notes_on("person")).decide(turn)

    def make_place(self, turn: Turn, ideas: Dealer) -> None:
        name = self.name or ideas.new_name("place")
        pages.Place(name, note=ideas.idea("place-notes")).decide(turn)

    def make_faction(self, turn: Turn, ideas: Dealer) -> None:
        name = self.name or ideas.new_name("faction")
        pages.Faction(name, note=ideas.notes_on("faction")).decide(turn)

    def make_thread(self, turn: Turn, ideas: Dealer) -> None:
        threads.Thread(self.name or ideas.new_name("thread", [each.name for each in turn.state.threads])).decide(turn)


class QuickStart(Move, frozen=True, tag="quickstart", chapter="World and party"):
    """Make a random world, a hero, an adventure and its first scene, in one go.

    /quickstart
    """

    rolls = True
    from_: ReadyWorld = ""
    existing: world.OverOwnWords = None

    def decide(self, turn: Turn) -> None:
        Random("world", from_=self.from_, existing=self.existing).decide(turn)
        Random("hero").decide(turn)
        if not turn.state.adventure:
            deal_adventure(turn)
        Random("scene").decide(turn)
