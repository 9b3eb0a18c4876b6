"""Random worlds, heroes, scenes, monsters and pages. The player can change all of it."""

from typing import Annotated, Literal

from rfyd.engine import WORD, Move, Syntax, Turn, Word
from rfyd.engine.state import numbered
from rfyd.errors import NotUnderstood
from rfyd.names import pick
from rfyd.rules.fights import combat
from rfyd.rules.heroes import creation, traits
from rfyd.rules.ideas.idea_tables import (
    WORLD_TABLES,
    IdeaGenerator,
    fitting_world,
    fresh_ideas,
    names_in_use,
    split_armor,
    split_monster,
)
from rfyd.rules.notebook import maps, pages, threads, world
from rfyd.rules.rolls.ability_tests import NamedDC
from rfyd.rules.story import scenes

ReadyWorld = Annotated[str, Syntax(refers="world")]
Thing = Literal["world", "hero", "npc", "scene", "monster", "place", "faction", "thread"]


class Random(Move, frozen=True, tag="random", chapter="Rolls"):
    """Make a random world, hero, NPC, scene, monster, place, faction or thread. from= picks a ready world.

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

    def decide(self, turn: Turn) -> None:
        if (self.level or self.hp or self.damage or self.dc is not None or self.count != 1) and self.what != "monster":
            raise NotUnderstood("Only a monster takes level=, hp=, damage=, dc= or count=.")
        wanted = self.from_ or (self.name if self.what == "world" else "")
        chosen = pick("ready world", wanted, turn.shelf.worlds()) if wanted else ""
        if self.what == "world":
            ideas = IdeaGenerator(turn.shelf, turn.dice, chosen)
        elif self.what == "hero":  # avoiding recent ideas would change the number of draws, and so a seed's scores
            ideas = IdeaGenerator(turn.shelf, turn.dice, chosen or fitting_world(turn.shelf, turn.state))
        else:
            ideas = fresh_ideas(turn, chosen)
        getattr(self, f"make_{self.what}")(turn, ideas)

    def make_world(self, turn: Turn, ideas: IdeaGenerator) -> None:
        state = turn.state

        def was_rolled(what: str, text: str) -> bool:
            table = f"{state.ready_world}/{WORLD_TABLES[what]}"
            return state.ready_world in turn.shelf.worlds() and any(
                row.text == text for row in turn.shelf.edited(table).rows
            )

        # What the last random world brought goes. The player's own words stay, unless they say otherwise.
        own = {
            part: text for part in world.PARTS if (text := getattr(state.world, part)) and not was_rolled(part, text)
        }
        parts = world.beside_own_words({part: ideas.idea(part) for part in world.PARTS}, own, self.existing)
        for number, assumption in reversed(list(enumerate(state.world.assumptions, 1))):
            if was_rolled("assumption", assumption):
                turn.record(world.Assumed("", number, assumption))
        turn.record(world.WorldDescribed(parts, ideas.world))
        for assumption in ideas.ideas("assumption", 3):
            turn.record(world.Assumed(assumption))

    def make_hero(self, turn: Turn, ideas: IdeaGenerator) -> None:
        tags = ideas.ideas("tag", creation.STARTING_TRAITS["tags"])
        aspects = ideas.ideas("aspect", creation.STARTING_TRAITS["aspects"], tags)
        items = ideas.ideas("item", creation.STARTING_TRAITS["items"], tags + aspects)
        gear = sorted(map(split_armor, items), key=lambda item: -traits.ARMOR_POINTS[item[1]])
        name = self.name or ideas.new_name("name", [fighter.name for fighter in turn.state.fighters])
        armor = gear[0][1] if gear else "none"
        creation.Hero(name, ideas.idea("concept"), tags, aspects, tuple(item for item, _ in gear), armor).decide(turn)

    def make_scene(self, turn: Turn, ideas: IdeaGenerator) -> None:
        scenes.Scene(self.name or ideas.idea("location"), ideas.idea("purpose"), ideas.ideas("piece", 3)).decide(turn)

    def make_monster(self, turn: Turn, ideas: IdeaGenerator) -> None:
        name, level, notes = split_monster(ideas.idea("monster"))
        name = self.name or (name if self.count > 1 else numbered(name, [each.name for each in turn.state.fighters]))
        combat.Monster(name, self.level or level, self.hp, self.damage, self.dc, self.count).decide(turn, notes)

    def make_npc(self, turn: Turn, ideas: IdeaGenerator) -> None:
        pages.Npc(self.name or ideas.new_name("npc", names_in_use(turn)), note=ideas.npc_notes()).decide(turn)

    def make_place(self, turn: Turn, ideas: IdeaGenerator) -> None:
        name = self.name or ideas.new_name("place", names_in_use(turn))
        pages.Place(name, note=ideas.idea("place-notes")).decide(turn)

    def make_faction(self, turn: Turn, ideas: IdeaGenerator) -> None:
        name = self.name or ideas.new_name("faction", names_in_use(turn))
        pages.Faction(name, note=ideas.faction_notes()).decide(turn)

    def make_thread(self, turn: Turn, ideas: IdeaGenerator) -> None:
        threads.Thread(self.name or ideas.new_name("thread", [each.name for each in turn.state.threads])).decide(turn)


class QuickStart(Move, frozen=True, tag="quickstart", chapter="World and party"):
    """Make a random world, a hero and an open scene, in one go.

    /quickstart
    """

    rolls = True
    from_: ReadyWorld = ""
    existing: world.OverOwnWords = None

    def decide(self, turn: Turn) -> None:
        for move in (Random("world", from_=self.from_, existing=self.existing), Random("hero"), Random("scene")):
            move.decide(turn)


class NextRoom(Move, frozen=True, tag="nextroom", chapter="Maps"):
    """Roll a new place, join it to where the party is, and go there.

    /nextroom
    """

    def decide(self, turn: Turn) -> None:
        ideas, here = fresh_ideas(turn), turn.notebook.get(turn.state.place)
        outer = here and turn.notebook.get(here.inside)
        name = ideas.new_name("room", names_in_use(turn))
        move = pages.Place(name, note=ideas.idea("room-notes"), in_=outer.name if outer else None)
        room = move.write(turn, name, "place")
        if here:
            maps.join(turn, here, room, ideas.idea("passage"))
        turn.record(maps.PartyMoved(room.id, room.name))
