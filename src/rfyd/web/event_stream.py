"""Tells open pages that a campaign has changed. A stream sends only the current revision; the page refetches."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple, TypeAlias

from starlette.concurrency import run_in_threadpool

from rfyd.campaign.ledger import Ledger
from rfyd.errors import Refusal

POLL_SECONDS = 0.15  # for moves made by other processes; this server's own are announced at once
PULSE_SECONDS = 10  # so that a page can tell a quiet table from a dead connection

Event: TypeAlias = dict[str, str]


class News(NamedTuple):
    revision: int
    file_time: int  # changes too when a sync folder replaces the file
    here: list[str]


def _version(ledger: Ledger) -> tuple[int, int]:
    try:
        with ledger.view() as view:
            return view.revision, ledger.path.stat().st_mtime_ns
    except (Refusal, OSError):
        return -1, 0


@dataclass(eq=False)
class _Listener:
    player: str
    still_allowed: Callable[[], bool]
    events: asyncio.Queue[Event | None] = field(default_factory=asyncio.Queue)  # None ends the stream
    told: News | None = None
    told_at: float = 0.0

    def event_for(self, news: News) -> Event | None:
        if news != self.told:
            only_a_move = self.told and self.told.revision < news.revision and self.told.here == news.here
            return {"data": str(news.revision)} | ({} if only_a_move else {"event": "stale"})
        return {"event": "pulse", "data": "."} if monotonic() - self.told_at > PULSE_SECONDS else None


class _Watch:
    """One campaign's listeners. They share one reading of its file, for as long as there are any."""

    def __init__(self, ledger: Ledger) -> None:
        self.listeners: list[_Listener] = []
        self.wakeup = asyncio.Event()
        self.task = asyncio.create_task(self._run(ledger))

    def here(self) -> list[str]:
        return sorted({listener.player for listener in self.listeners.copy()})

    async def _run(self, ledger: Ledger) -> None:
        try:
            while True:
                woken = self.wakeup.is_set()
                self.wakeup.clear()
                for listener, event in await run_in_threadpool(self._events, ledger, woken=woken):
                    listener.events.put_nowait(event)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.wakeup.wait(), POLL_SECONDS)
        finally:  # after a fault, their pages connect again
            for listener in self.listeners:
                listener.events.put_nowait(None)

    def _events(self, ledger: Ledger, *, woken: bool) -> list[tuple[_Listener, Event | None]]:
        """A poll that finds nothing sends nothing, so it need not ask who may still listen."""
        listeners, events = self.listeners.copy(), list[tuple[_Listener, Event | None]]()
        news = News(*_version(ledger), self.here())
        for listener in listeners:
            event = listener.event_for(news)
            if (event or woken) and not listener.still_allowed():
                events.append((listener, None))
            elif event:
                listener.told, listener.told_at = news, monotonic()
                events.append((listener, event))
        return events


class EventStreams:
    def __init__(self) -> None:
        self._watches: dict[str, _Watch] = {}

    def here(self, campaign: str) -> list[str]:
        """The players who have the campaign on screen."""
        return watch.here() if (watch := self._watches.get(campaign)) else []

    def wake(self, campaign: str) -> None:
        if watch := self._watches.get(campaign):
            watch.wakeup.set()

    async def stream(self, ledger: Ledger, player: str, still_allowed: Callable[[], bool]) -> AsyncIterator[Event]:
        watch = self._watches.get(ledger.name)
        if watch is None or watch.task.done():
            watch = self._watches[ledger.name] = _Watch(ledger)
        watch.listeners.append(listener := _Listener(player, still_allowed))
        watch.wakeup.set()
        try:
            while event := await listener.events.get():
                yield event
        finally:
            watch.listeners.remove(listener)
            watch.wakeup.set()
            if not watch.listeners:
                watch.task.cancel()
                if self._watches.get(ledger.name) is watch:
                    del self._watches[ledger.name]
