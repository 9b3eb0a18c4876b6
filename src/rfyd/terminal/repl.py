"""The loop of the prompt: read a line, play it, show what came of it."""

import re
from itertools import groupby

from rfyd.campaign.ledger import Ledger
from rfyd.errors import NotAllowed, Refusal
from rfyd.language.parser import names_for, parse, verb_in
from rfyd.language.prompt_commands import Create, DiceMode, Post, Quit
from rfyd.names import plural
from rfyd.rules.editing.edits import Edit, prose_of, words_of
from rfyd.rules.heroes.levels import LevelUp
from rfyd.rules.overwrite_guard import digests
from rfyd.terminal.command_runner import CommandRunner
from rfyd.terminal.guided_creation import GuidedCreation
from rfyd.terminal.keyboard import Keyboard
from rfyd.terminal.line_editor import LineEditor
from rfyd.terminal.transcript import Transcript

_BARE_EDIT = re.compile(r"\s*/edit(?:\s+(\d{1,10}))?\s*", re.IGNORECASE)


def moves_in(typed: str) -> list[str]:
    """A pasted script is played command by command, with the prose between as entries.

    A single command that takes free text keeps the lines that follow it.
    """
    lines = typed.strip("\n").split("\n")
    first = verb_in(lines[0])
    if first and first.placed("text") and not any(map(verb_in, lines[1:])):
        return [typed]
    moves = []
    for is_command, run in groupby(lines, lambda line: bool(re.match(r"\s*/(?!/)", line))):
        together = list(run)
        moves += together if is_command else ["\n".join(together)]
    return [move for move in moves if move.strip()]


class Repl:
    def __init__(self, ledger: Ledger, keyboard: Keyboard, author: str, real_dice: bool) -> None:
        self.keyboard, self.screen = keyboard, keyboard.screen
        self.transcript = Transcript(ledger, self.screen, real_dice, author)
        self.runner = CommandRunner(self.transcript, keyboard, author)
        self.quitting = False
        if isinstance(keyboard, LineEditor):
            keyboard.campaign = self.transcript

    def run(self) -> None:
        self.transcript.greet()
        self.screen.say(self.keyboard.key_help)
        with self.transcript.syncing:
            self._read_and_play()
        self.screen.say("Everything is saved. Until next time.")

    def _read_and_play(self) -> None:
        while not self.quitting:
            try:
                self.transcript.catch_up()
                self.screen.gap()
                typed = self.keyboard.line(self.transcript.status())
            except (EOFError, KeyboardInterrupt):
                break
            self.play_all(moves_in(typed))
            self.transcript.syncing.nudge()

    def play_all(self, moves: list[str]) -> None:
        for at, move in enumerate(moves):
            try:
                self.play(move)
                continue
            except Refusal as refusal:
                self.screen.refusal(str(refusal))
                self.keyboard.refused()
            except (EOFError, KeyboardInterrupt):
                self.screen.aside("Stopped there.")
            if len(moves) > 1:
                self.keyboard.keep("\n".join(moves[at:]))
                self.screen.aside(f"Played {at} of {plural(len(moves), 'line')}. The rest are kept in the history.")
            return

    def play(self, line: str) -> None:
        self.transcript.show_news()
        if bare_edit := _BARE_EDIT.fullmatch(line):
            self.edit(int(bare_edit[1]) if bare_edit[1] else None)
            return
        with self.transcript.ledger.view() as view:
            names = names_for(line, view)
        command, faces = parse("/create hero" if line.strip().casefold() == "/hero" else line, *names)
        if isinstance(command, Quit):
            self.quitting = True
        elif isinstance(command, Create):
            getattr(GuidedCreation(self.runner), command.what)()
        elif isinstance(command, LevelUp) and command == LevelUp(command.who) and faces is None:
            GuidedCreation(self.runner).level_up(command.who)
        elif isinstance(command, Post):
            from rfyd.export.formats import export  # only a post pays for loading the Markdown parser

            format = "bbcode" if command.markup == "bbcode" else "forum"
            post = export(self.transcript.ledger, format, detail=command.detail, scenes=command.scenes)
            self.screen.verbatim(post or "There is nothing to post yet.")
        elif isinstance(command, DiceMode):
            self.transcript.real_dice = command.mode == "real" if command.mode else self.transcript.real_dice
            real, auto = "You roll real dice, and are asked for each.", "rfyd rolls the dice."
            self.screen.say(
                f"{real} /dice auto ends that." if self.transcript.real_dice else f"{auto} /dice real lets you."
            )
        else:
            self.runner.play(command, faces)

    def edit(self, number: int | None) -> None:
        """Offer an entry's text, or the last one written here, to be changed in place."""
        with self.transcript.ledger.view() as view:
            mine = (each for each in view.journal.backwards() if each.author == self.runner.author and prose_of(each))
            entry = next(mine, None) if number is None else view.journal.entry(number)
        if entry is None:
            raise NotAllowed("You have written nothing yet. Give an entry's number; /journal shows them.")
        if (old := words_of(entry)) is None:
            raise NotAllowed(f"Entry {entry.number} holds no story text. /overrule changes a roll.")
        text = self.keyboard.answer(f"Entry {entry.number}:", old)
        if text in ("", old.strip()):
            self.screen.aside("Left as it was. /delete removes an entry's text.")
            return
        try:
            self.runner.play(Edit(entry.number, text, (digests(text=old),)))
        except (Refusal, KeyboardInterrupt, EOFError):
            self.keyboard.keep(f"/edit {entry.number} {text}")
            raise
