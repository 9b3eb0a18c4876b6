"""Threads: the story's open questions, each with notes and perhaps a clock."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec.structs import replace

from rfyd.engine import WORD, Card, Event, Move, Prose, Syntax, Turn, Written, lonelog, sentences
from rfyd.engine import state as model
from rfyd.engine.notebook import Page, PageIndex, with_note
from rfyd.engine.state import State
from rfyd.errors import NotAllowed
from rfyd.names import fold, pick
from rfyd.rules.notebook.notes import Noted
from rfyd.rules.notebook.renaming import rename
from rfyd.rules.passages import StoryTold

MAX_SEGMENTS = 20
ThreadName = Annotated[str, Syntax("word", "thread")]
Change = Literal["new", "noted", "ticked", "closed", "reopened"]


class ThreadNoted(Event, frozen=True, tag="thread-noted"):
    """`notes` replace the old ones, unless they are None. Then `note` is added as a line."""

    name: str
    notes: str | None
    status: Literal["open", "closed"]
    clock: int
    progress: int
    change: Change
    note: str = ""
    was_status: Literal["open", "closed"] = "open"
    was_clock: int = 0
    was_progress: int = 0

    def written_on(self, old: str) -> str:
        return with_note(old if self.notes is None else self.notes, self.note)

    def apply(self, state: State) -> None:
        if self.change == "new":
            state.threads.append(model.Thread(self.name))
        for thread in state.threads:
            if thread.name == self.name:
                thread.notes, thread.status = self.written_on(thread.notes), self.status
                thread.clock, thread.progress = self.clock, self.progress

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        known = notebook.named(self.name, "thread")
        return (known.id if known else notebook.new_id(self.name, "thread"),)

    def edit(self, page: Page, entry: int) -> None:
        page.name, page.kind, page.notes = self.name, "thread", self.written_on(page.notes)

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        return (Written(page, "notes", self.written_on(""), replaces=self.notes is not None) for page in pages)

    def without(self, part: str) -> Event:
        return replace(self, notes=None if self.notes is None else "", note="")

    def shown_notes(self) -> str:
        """Format 1 stored all of the notes again with each tick."""
        return self.note if self.change == "ticked" else self.written_on("")

    def card(self) -> Card:
        what = {"new": "New thread", "noted": "Thread", "ticked": "Thread"}.get(self.change, f"Thread {self.change}")
        full = self.progress == self.clock
        clock = f"The clock {'is full, at' if full else 'stands at'} {self.progress} of {self.clock}"
        question = "What happens?" if full and self.clock and self.change == "ticked" else ""
        return Card("note", f"{what}: {self.name}", self.shown_notes(), clock if self.clock else "", idea=question)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield thread_tag(self)
        yield from lonelog.noted(sentences([self.shown_notes()]))


def thread_tag(thread: model.Thread | ThreadNoted) -> str:
    """The thread and its clock, in Lonelog's notation."""
    clock = f" [Clock:{lonelog.value(thread.name)} {thread.progress}/{thread.clock}]" if thread.clock else ""
    return lonelog.tag("Thread", thread.name, thread.status.title()) + clock


def find_thread(state: State, name: str) -> model.Thread:
    threads = {thread.name: thread for thread in state.threads}
    return threads[pick("thread", name, threads)]


def full_clocks(state: State) -> list[model.Thread]:
    """The open threads whose time is up, and that wait for the player to say what happens."""
    return [each for each in state.threads if each.status == "open" and 0 < each.clock == each.progress]


class Thread(Noted, frozen=True, tag="thread", chapter="Cast and threads"):
    """Open a thread or change one, with notes and an optional progress clock of clock= segments.

    /thread Who sank the Marigold? clock=6 notes="The log is missing"
    """

    name: ThreadName
    clock: int | None = None
    progress: int | None = None
    status: Literal["open", "closed"] | None = None

    def decide(self, turn: Turn) -> None:
        threads, wanted = turn.state.threads, fold(self.name)
        known, name = next((thread for thread in threads if fold(thread.name) == wanted), None), self.name
        if not known and self.guard.shown:  # a form must not bring back a thread that was renamed or dropped
            known = find_thread(turn.state, turn.notebook.find(self.name, "thread", "thread").name)
        if known and (second := self.second_name("thread", known.name, (thread.name for thread in threads))):
            known, name = None, second
        move = self._guarded(known) if known else self
        if known and self.rename and self.rename != known.name:
            rename(turn, "thread", known.name, self.rename)
        old = known or model.Thread(name)
        (notes, note), status = move.notes_change(old.notes), self.status or old.status
        clock = old.clock if self.clock is None else self.clock
        progress = min(old.progress, clock) if self.progress is None else self.progress
        if not 0 <= clock <= MAX_SEGMENTS:
            raise NotAllowed(f"A clock has up to {MAX_SEGMENTS} segments; clock=0 is no clock.")
        if not 0 <= progress <= clock:
            raise NotAllowed(f"Progress runs from 0 to the size of the clock, which is {clock}.")
        change: Change = "noted"
        if not known:
            change = "new"
        elif status != old.status:
            change = "closed" if status == "closed" else "reopened"
        elif progress != old.progress:
            change = "ticked"
        # A note that deals with a full clock says what happens, so it is part of the story.
        is_story = old in full_clocks(turn.state) and (status, clock, progress) != (old.status, old.clock, old.progress)
        was = old.status, old.clock, old.progress
        turn.record(ThreadNoted(old.name, notes, status, clock, progress, change, "" if is_story else note, *was))
        if is_story and note:
            turn.record(StoryTold(text=note))

    def _guarded(self, thread: model.Thread) -> "Thread":
        self.guard.confirm_choice("rename", "the name", thread.name, self.rename or None)
        self.guard.confirm_choice("clock", "the clock's size", thread.clock, self.clock)
        self.guard.confirm_choice("progress", "how far the clock is filled", thread.progress, self.progress)
        return self.guarded(notes=thread.notes)


class Tick(Move, frozen=True, tag="tick", chapter="Cast and threads"):
    """Fill segments of a thread's clock, or empty them with a negative number.

    /tick Who sank the Marigold? 2
    """

    thread: ThreadName
    segments: Annotated[int, WORD] = 1

    def decide(self, turn: Turn) -> None:
        thread = find_thread(turn.state, self.thread)
        if not thread.clock:
            raise NotAllowed(f"“{thread.name}” has no clock.", advice="Give it one with /thread and clock=6.")
        progress = max(0, min(thread.clock, thread.progress + self.segments))
        if progress == thread.progress:
            raise NotAllowed(f"That clock stands at {progress} of {thread.clock} already.")
        Thread(thread.name, progress=progress).decide(turn)


class Close(Move, frozen=True, tag="close", chapter="Cast and threads"):
    """Close a thread. /thread with status=open opens it again.

    /close Who sank the Marigold?
    """

    thread: ThreadName
    note: Prose = ""

    def decide(self, turn: Turn) -> None:
        thread = find_thread(turn.state, self.thread)
        if thread.status == "closed":
            raise NotAllowed(f"“{thread.name}” is closed already.")
        Thread(thread.name, status="closed", note=self.note).decide(turn)
