"""What the prompt prints. Colour never carries meaning alone, and no text is read as markup."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from rfyd.engine import Card, sentences
from rfyd.engine.pictures import without_pictures
from rfyd.names import printable

_TONES = {"good": "bold green", "bad": "bold red", "mixed": "bold yellow", "": "bold"}
_LABEL = re.compile(r"^(?:\[\d+\]|[^\s:][^:\n]{0,48}:(?=\s|$))", re.MULTILINE)
_COMMAND = re.compile(r"(?<![\w/])/[a-z]+\b")
_LEAD = re.compile(r" {2,8}(?:\d\. )?|\[\d{1,10}\] ")  # a line's wrapped rows are indented by this much
_BAR = re.compile(" *[\u2580-\u259f]+$", re.MULTILINE)
_READABLE_WIDTH = 100


class Screen:
    """A plain screen prints no escape codes, and leaves the wrapping of lines to the terminal."""

    def __init__(self, plain: bool) -> None:
        self.plain = plain
        self.console = Console(color_system=None if plain else "auto", soft_wrap=plain, highlight=False)

    def _print(self, text: Text) -> None:
        if self.plain:
            self.console.print(text)
            return
        width = min(self.console.width, _READABLE_WIDTH)
        for line in text.split(allow_blank=True):
            hang = len(lead[0]) if (lead := _LEAD.match(line.plain)) and width > 40 else 0
            for at, row in enumerate(line[hang:].wrap(self.console, width - hang)):
                row.rstrip()
                self.console.print((Text(" " * hang) if at else line[:hang]) + row, soft_wrap=True)

    def gap(self) -> None:
        self.console.line()

    def heading(self, words: str) -> None:
        self._print(Text(printable(words), "bold magenta"))

    def say(self, *lines: str, style: str = "") -> None:
        for line in lines:
            text = Text(printable(line), style)
            text.highlight_regex(_COMMAND, "cyan")
            self._print(text)

    def verbatim(self, text: str) -> None:
        """Text to be copied, so its lines are not broken."""
        self.console.print(Text(printable(text)), soft_wrap=True)

    def aside(self, words: str) -> None:
        self.say(words, style="italic")

    def facts(self, *lines: str) -> None:
        """Lines that may each start with a label."""
        for line in lines:
            text = Text(printable(line))
            text.highlight_regex(_LABEL, "bold")
            text.highlight_regex(_COMMAND, "cyan")
            self._print(text)

    def chart(self, text: str) -> None:
        """Figures with bars beside them. A screen reader would spell the bars out, so a plain screen has none."""
        self.facts(_BAR.sub("", text) if self.plain else text)

    def refusal(self, words: str) -> None:
        self._print(Text.assemble(("Not done: ", "bold red"), printable(words)))

    def warning(self, words: str) -> None:
        self._print(Text.assemble(("Warning: ", "bold yellow"), printable(words)))

    def cards(self, cards: Iterable[Card]) -> None:
        for card in cards:
            title = {"scene": "bold magenta", "sequel": "bold magenta", "note": "", "edit": ""}.get(card.kind, "bold")
            result = _TONES[card.tone] if card.tone or card.kind in ("roll", "conflict") else ""
            parts = ((card.title, title), (card.working, ""), (card.result, result))
            if line := Text(" ").join(Text(printable(sentences([words])), style) for words, style in parts if words):
                self._print(line)
            if card.idea:
                self._print(Text(printable(sentences([card.idea])), "italic"))
            if card.prose:
                self._print(Text(printable(without_pictures(card.prose))))
