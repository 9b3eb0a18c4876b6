"""Making the world, a hero, a scene or a level-up step by step. Stopping halfway keeps every answer so far."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from rfyd.dice import Dice
from rfyd.engine import Command, sentences
from rfyd.engine.state import Armor, Character
from rfyd.errors import Refusal
from rfyd.language.values import build
from rfyd.language.verbs import verb_of
from rfyd.rules.heroes import creation, levels, traits
from rfyd.rules.ideas.genres import Genre
from rfyd.rules.ideas.rows import split_armor
from rfyd.rules.notebook import world
from rfyd.rules.rolls.dealer import Dealer
from rfyd.rules.story import scenes
from rfyd.rules.story.sequels import last_ending
from rfyd.terminal.command_runner import CommandRunner
from rfyd.wording import sheet

IDEAS = 3
_HOW = "Type your own, or an idea's number. Where there are ideas, ? gives more. Enter skips; Ctrl-C stops."
_WHICH_TRAIT = "Add a tag (something you are good at), an aspect (part of who you are) or an item?"
_ABOUT = {
    "genre": "Genre: what kind of story is this?",
    "setting": "Setting: where and when does it take place?",
    "tech": "Technology: what can people do, magic included?",
    "premise": "Premise: who are the characters, and what do they do?",
    "assumption": "Assumption: what do the characters take for granted?",
    "name": "Name: what is the hero called?",
    "concept": "Concept: in one sentence, who are they and what do they want?",
    "tag": "Tag: something that they are good at.",
    "aspect": "Aspect: something that makes them who they are.",
    "item": "Item: something iconic that they carry. Armour reads: Mail shirt (medium armour)",
    "location": "Location: where does the scene happen?",
    "purpose": "Purpose: what is it about? The scene is complete once that is won or lost.",
    "piece": "Piece: something there to interact with.",
}


def _with_armor(kind: str, text: str) -> tuple[str, Armor]:
    return split_armor(re.sub(r"armor\)$", "armour)", text)) if kind == "item" else (text, "none")


class GuidedCreation:
    def __init__(self, runner: CommandRunner) -> None:
        self.runner, self.transcript, self.screen, self.keyboard = (
            runner,
            runner.transcript,
            runner.screen,
            runner.keyboard,
        )
        self.dice = Dice()

    def world(self) -> None:
        self._begin("The world")
        for part in world.PARTS:
            if now := getattr(self.transcript.state.world, part):
                self.screen.facts(f"Enter keeps: {now}")
            self._step(part, partial(self._play_as, Genre if part == "genre" else world.World, part))
        while self._step("assumption", partial(self._play_as, world.Assume, "text"), self._assumptions):
            pass
        if not self.transcript.state.characters and self.keyboard.yes("Make a hero now?", default=True):
            self.hero()

    def hero(self) -> None:
        self._begin("A new hero")
        taken = [fighter.name for fighter in self.transcript.state.fighters]
        name = self._step("name", partial(self._play_as, creation.Hero, "name"), lambda: taken)
        if not name:
            self.screen.aside("A name is drawn for now. /rename changes it.")
            name = self._ideas("name", taken)[0]
            self._play_as(creation.Hero, "name", name)
        self._swap(name)
        self._step("concept", lambda text: self._play_as(traits.Trait, "concept", text, who=name))
        for kinds, most in creation.STARTING_TRAITS.items():
            kind, had = kinds.removesuffix("s"), lambda: traits.categories(self._hero(name))
            while (number := len(getattr(self._hero(name), kinds)) + 1) <= most:
                if not self._step(kind, partial(self._trait, name, kind), had, f" {number} of {most}"):
                    break
        self.screen.gap()
        self.screen.facts(*sheet.sheet(self._hero(name), self.transcript.state.rules))

    def scene(self) -> None:
        if self.transcript.state.scene:
            self.runner.play(scenes.Scene())  # refused, before any question is asked
        self._begin("A new scene")
        with self.transcript.ledger.view() as view:
            if ending := last_ending(view.journal, view.state):
                card = ending.interrupt.card()
                self.screen.facts(sentences([f"Work this in: {card.result}", card.idea]))
        given, pieces = dict[str, object](), list[str]()
        try:
            for part in ("location", "purpose"):
                self._step(part, partial(given.__setitem__, part))
            while self._step("piece", pieces.append, lambda: pieces):
                pass
        except (KeyboardInterrupt, EOFError):
            if not given:
                raise
        self.screen.gap()
        self._play_as(scenes.Scene, "pieces", pieces, **given)

    def level_up(self, who: str) -> None:
        state = self.transcript.state
        hero, kind = state.find(who, levels.due(state)), ""
        if hero not in levels.due(state):
            self.runner.play(levels.LevelUp(hero.name))  # refused, before any question is asked
        self._begin(f"A level for {hero.name}")
        while kind not in ("tag", "aspect", "item"):
            kind = self.keyboard.detail(_WHICH_TRAIT).casefold().removeprefix("an ").removeprefix("a ")
            if not kind:
                return
        self._step(kind, partial(self._level_up_with, hero.name, kind), lambda: traits.categories(hero))

    def _ideas(self, what: str, taken: Iterable[str]) -> list[str]:
        with (ledger := self.transcript.ledger).view() as view:
            shelf = ledger.shelf_in(view)
            if what == "genre":
                return [table.rows[0].text for world in shelf.worlds.all() if (table := world.table("Genre"))]
            return list(Dealer(shelf, self.dice, view.state, view.notebook).ideas(what, IDEAS, taken))

    def _hero(self, name: str) -> Character:
        return self.transcript.state.find(name)

    def _assumptions(self) -> list[str]:
        return self.transcript.state.world.assumptions

    def _begin(self, title: str) -> None:
        self.screen.heading(title)
        self.screen.aside(_HOW)

    def _play_as(self, kind: type[Command], key: str, value: object, **others: object) -> None:
        self.runner.play(build(verb_of(kind), {key: value, **others}))

    def _trait(self, who: str, kind: str, text: str) -> None:
        for each in filter(None, map(str.strip, text.split(","))):  # lists use commas, here as in a play line
            name, armor = _with_armor(kind, each)
            self._play_as(traits.Trait, kind, [name], who=who, armor=None if armor == "none" else armor)

    def _level_up_with(self, who: str, kind: str, text: str) -> None:
        name, armor = _with_armor(kind, text)
        self._play_as(levels.LevelUp, kind, name, who=who, armor=armor)

    def _swap(self, name: str) -> None:
        self.screen.gap()
        self.screen.facts(f"Scores: {sheet.scores(self._hero(name), self.transcript.state.rules)}")
        self.screen.say("You may swap two of them, once. HP equal CON.")
        while pair := self.keyboard.detail("Swap (such as str con):"):
            if pair.casefold() in ("n", "no") or self._succeeds(
                lambda: self._play_as(creation.Swap, "scores", pair, who=name)
            ):
                return

    def _step(
        self, what: str, use: Callable[[str], None], taken: Callable[[], Iterable[str]] = tuple, count: str = ""
    ) -> str:
        """Ask until the answer can be used, and give it. Blank if the step is skipped."""
        ideas, label = list[str](), _ABOUT[what].partition(":")[0]
        self.screen.gap()
        self.screen.facts(_ABOUT[what])
        while True:
            if not ideas:
                ideas = self._ideas(what, taken())
                self.screen.say(*(f"  {number}. {idea}" for number, idea in enumerate(ideas, 1)))
            answer = self.keyboard.detail(f"{label}{count}:")
            answer = {str(number): idea for number, idea in enumerate(ideas, 1)}.get(answer, answer)
            if answer == "?":
                ideas = []
            elif not answer or self._succeeds(partial(use, answer)):
                return answer

    def _succeeds(self, move: Callable[[], None]) -> bool:
        try:
            move()
        except Refusal as refusal:
            self.screen.refusal(str(refusal))
            return False
        return True
