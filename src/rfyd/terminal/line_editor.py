"""The full prompt: line editing, history, completion, a status line, and news that arrives while one types."""

import asyncio
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app, run_in_terminal
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, ThreadedCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import DummyHistory
from prompt_toolkit.history import History as AnyHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from rfyd.language import completion
from rfyd.names import printable
from rfyd.terminal.keyboard import CONTINUES, Keyboard
from rfyd.terminal.screen import Screen

POLL_SECONDS = 0.5  # between looks for moves made elsewhere


class OpenCampaign(Protocol):
    """What the editor asks of the campaign behind it."""

    def completions(self, before_cursor: str) -> list[completion.Completion]: ...
    def has_news(self) -> bool: ...
    def catch_up(self) -> None: ...
    def status(self) -> str: ...


class _Completer(Completer):
    def __init__(self, complete: Callable[[str], list[completion.Completion]]) -> None:
        self.complete = complete

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        for each in self.complete(before):
            yield Completion(each.text, each.start - len(before), printable(each.label), printable(each.about))


class LineEditor(Keyboard):
    key_help = "Tab completes. Up recalls. Alt-Enter or \\ Enter starts a new line. /quit leaves."

    def __init__(self, screen: Screen, home: Path) -> None:
        super().__init__(screen, home)
        self.campaign: OpenCampaign | None = None
        self._lines, self._answers = self._session(self.history), self._session(DummyHistory())
        self._placeholder = ""

    def line(self, status: str) -> str:
        self._status, placeholder, self._placeholder = status, self._placeholder, ""
        return self._lines.prompt(
            self._prompt,
            completer=ThreadedCompleter(_Completer(self.campaign.completions)) if self.campaign else None,
            placeholder=lambda: [] if get_app().is_done else [("italic", placeholder)],
            pre_run=self._start_watching,
        )

    def answer(self, question: str, old: str = "") -> str:
        return self._answers.prompt([("bold", f"{printable(question)} ")], default=old).strip()

    def refused(self) -> None:
        self._placeholder = "Up brings that line back"

    def _prompt(self) -> StyleAndTextTuples:
        """The status line stands above the cursor, and goes once the line is sent."""
        status: StyleAndTextTuples = []
        width = max(get_app().output.get_size().columns - 2, 20)
        for line in printable(self._status).splitlines():
            for part in textwrap.wrap(line, width, max_lines=2, placeholder="…"):
                status += [("reverse", f" {part} "), ("", "\n")]
        return [*([] if get_app().is_done else status), ("bold", "> ")]

    def _start_watching(self) -> None:
        if self.campaign:
            get_app().create_background_task(self._watch(self.campaign))

    async def _watch(self, campaign: OpenCampaign) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if await asyncio.to_thread(campaign.has_news):  # in a thread, since a busy file can keep a reader waiting
                await run_in_terminal(campaign.catch_up)
                self._status = campaign.status()
                get_app().invalidate()

    def _session(self, history: AnyHistory) -> PromptSession[str]:
        bindings = KeyBindings()

        @bindings.add("escape", "enter")
        def new_line(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text("\n")

        @bindings.add("enter", filter=has_focus(DEFAULT_BUFFER))
        def send(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            if buffer.document.text_before_cursor.endswith(CONTINUES):
                buffer.delete_before_cursor()
                buffer.insert_text("\n")
            else:
                buffer.validate_and_handle()

        @bindings.add("c-c", filter=has_focus(DEFAULT_BUFFER))
        def clear_or_interrupt(event: KeyPressEvent) -> None:
            """A half-typed play line goes to the history; anywhere else Ctrl-C backs out."""
            buffer = event.current_buffer
            self.keep(buffer.text if history is self.history else "")
            if buffer.text and history is self.history:
                self.refused()
                buffer.text = ""
                event.app.exit(result="")
            else:
                event.app.exit(exception=KeyboardInterrupt)

        session = PromptSession[str](
            history=history,
            key_bindings=bindings,
            multiline=True,
            prompt_continuation=lambda width, line, is_wrapped: "" if is_wrapped else "  ",
            reserve_space_for_menu=6,
        )
        session.app.renderer.cpr_not_supported_callback = None  # the prompt works without; a warning would only alarm
        return session
