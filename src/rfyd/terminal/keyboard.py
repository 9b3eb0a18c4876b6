"""Where typed lines come from. Ctrl-C raises KeyboardInterrupt, and Ctrl-D raises EOFError."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from prompt_toolkit.history import FileHistory

from rfyd.files import make_file
from rfyd.names import printable
from rfyd.terminal.screen import Screen

CONTINUES = "\\"  # at the end of a line, it asks for another


class History(FileHistory):
    """Every line typed at the prompt, refused or not. A full or read-only disk must not stop the prompt."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            make_file(Path(str(self.filename)))
            super().store_string(string.encode(errors="replace").decode())


class Keyboard:
    """Reads whole lines and never redraws, which suits a screen reader. `LineEditor` adds editing and completion."""

    key_help = "End a line with \\ to go on with another. Enter alone shows what is new. /quit leaves."

    def __init__(self, screen: Screen, home: Path) -> None:
        self.screen, self.history = screen, History(home / "prompt-history.txt")
        self._status = ""

    def line(self, status: str) -> str:
        """The next play line, under the status line."""
        if status != self._status:
            self.screen.say(f"Status: {status}")
        self._status, line = status, self._read("> ")
        self.keep(line)
        return line

    def answer(self, question: str, old: str = "") -> str:
        """The answer to one question. An `old` text is there to be changed."""
        if old:
            self.screen.say("It now reads:", old)
        return self._read(f"{question} ").strip() or old

    def detail(self, question: str) -> str:
        """An answer that cannot be a command. Typing one backs out of the question, and keeps it in the history."""
        answer = self.answer(question)
        if answer.startswith("/"):
            self.keep(answer)
            self.refused()
            raise KeyboardInterrupt
        return answer

    def keep(self, line: str) -> None:
        if line.strip():
            self.history.append_string(line)

    def refused(self) -> None:
        """Note that the last line was refused, so that the player can be shown the way back to it."""

    def yes(self, question: str, *, default: bool = False) -> bool:
        self.screen.say(question)
        while True:
            answer = self.detail(f"yes or no (Enter for {'yes' if default else 'no'}):").casefold()
            if answer in ("y", "yes", "n", "no", ""):
                return answer.startswith("y") if answer else default

    def choice(self, question: str, labels: dict[str, str]) -> str:
        """The key of the label that the player picks by its number. Enter alone backs out."""
        numbered = dict(enumerate(labels, 1))
        self.screen.say(question, *(f"{number}. {labels[key]}" for number, key in numbered.items()))
        while answer := self.detail("Which (Enter to go back):").casefold():
            for number, key in numbered.items():
                if answer in (str(number), key, labels[key].casefold().partition(":")[0]):
                    return key
        raise KeyboardInterrupt

    def _read(self, prompt: str) -> str:
        # Once imported, readline recalls earlier lines and lifts the terminal's limit on a line's length.
        with suppress(ImportError):
            import_module("readline")
        lines = [input(printable(prompt))]
        while lines[-1].endswith(CONTINUES):
            lines[-1:] = [lines[-1].removesuffix(CONTINUES), input("... ")]
        return "\n".join(lines)
