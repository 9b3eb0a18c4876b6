"""Plays one command at the prompt, asking for whatever it still needs: real dice, or the player's confirmation."""

from collections.abc import Sequence

from msgspec.structs import replace

from rfyd.campaign.story.log_commands import Undo
from rfyd.dice import split_faces
from rfyd.engine import Command
from rfyd.errors import DieNeeded, NeedsAnswer, NeedsChoice, NotUnderstood
from rfyd.language.queries.odds import Odds
from rfyd.language.values import with_option
from rfyd.names import plural
from rfyd.play import play
from rfyd.rules.ideas.random_moves import QuickStart
from rfyd.rules.story.scenes import End
from rfyd.terminal.keyboard import Keyboard
from rfyd.terminal.transcript import Transcript

_SCENE_OUTCOMES = {
    "won": "Won: Progress, and a discovery. A bad interrupt may still add Threat",
    "lost": "Lost: Threat, and an omen. A bad interrupt adds more",
    "aside": "Neither",
}
_FINALE_OUTCOMES = {
    "won": "Won: the goal is reached",
    "lost": "Lost: the opponent wins",
    "aside": "Not settled: the finale takes another scene",
}


class CommandRunner:
    def __init__(self, transcript: Transcript, keyboard: Keyboard, author: str) -> None:
        self.transcript, self.keyboard, self.author = transcript, keyboard, author
        self.screen = transcript.screen

    def play(self, command: Command, faces: Sequence[str] | None = None) -> None:
        """Play and show the result, or raise a Refusal. Backing out of a question raises KeyboardInterrupt."""
        command, answers = self._with_outcome(self._with_undo_target(command)), list[tuple[str, ...]]()
        while True:
            typed = [*(faces or ()), *(face for answer in answers for face in answer)]
            try:
                dice = typed if faces is not None or self.transcript.real_dice else None
                reply = play(self.transcript.ledger, command, dice=dice, author=self.author)
                break
            except DieNeeded as need:
                if not self.transcript.real_dice:
                    raise
                answers.append(self._faces(need))
            except NeedsChoice as need:
                command = with_option(command, *need.option_for(self.keyboard.choice(need.question, need.choices)))
            except NeedsAnswer as need:
                if not self.keyboard.yes(need.question):
                    raise KeyboardInterrupt from None
                command = with_option(command, need.key, need.value)
            except NotUnderstood as error:
                if not answers:
                    raise
                self.screen.say(str(error))
                answers.pop()  # the next try asks for these dice again
        if "warning" in reply:
            self.screen.warning(reply["warning"])
        if "revision" in reply:
            self.transcript.show_news(own=reply["revision"], quick_start=isinstance(command, QuickStart))
            if isinstance(command, End) and not command.sequel and not self._adventure_is_over():
                self.screen.aside("To tell what happens between scenes, write /sequel and your words.")
            for remark in reply.get("remarks", ()):
                self.screen.aside(remark)
        elif isinstance(command, Odds):
            self.screen.chart(reply["text"])
        else:
            self.screen.facts(reply["text"])

    def _adventure_is_over(self) -> bool:
        return bool((ended := self.transcript.state.ended) and ended.fresh)

    def _with_outcome(self, command: Command) -> Command:
        """Ask how a scene went, where the answer would count. A retreat has given it already."""
        state = self.transcript.state
        if not isinstance(command, End) or command.outcome or not (adventure := state.adventure):
            return command
        if not state.scene or state.conflict or state.down or state.retreated:
            return command
        if adventure.in_finale:
            return with_option(command, "outcome", self.keyboard.choice("How did the finale go?", _FINALE_OUTCOMES))
        if adventure.finale:
            return command
        question = " ".join(filter(None, ["How did it go?", state.scene.purpose and f"({state.scene.purpose})"]))
        return with_option(command, "outcome", self.keyboard.choice(question, _SCENE_OUTCOMES))

    def _with_undo_target(self, command: Command) -> Command:
        """Fix which move an undo takes back, since a friend may make another while the player confirms."""
        if not isinstance(command, Undo) or command.entry is not None:
            return command
        with self.transcript.ledger.view() as view:
            return replace(command, entry=view.log.to_undo())

    def _faces(self, need: DieNeeded) -> tuple[str, ...]:
        fate = f"{plural(need.count, 'Fate die', 'Fate dice')} (+, 0 or -)"
        dice = fate if need.die == "dF" else f"{need.count}{need.die}"
        typed = self.keyboard.detail(f"Throw {dice}{f' for {need.purpose}' if need.purpose else ''}:")
        if not typed:
            self.screen.aside("Type the faces, with spaces between them. Ctrl-C takes the move back.")
        return tuple("".join(split_faces(typed))) if need.die == "dF" and "1" not in typed else split_faces(typed)
