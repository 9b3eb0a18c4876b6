"""Tells open pages that a campaign has changed. A stream sends only the current revision; the page refetches."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from time import monotonic

from starlette.concurrency import run_in_threadpool

from rfyd.campaign.ledger import Ledger
from rfyd.errors import Refusal

POLL_SECONDS = 0.15  # for moves made by other processes; this server's own are announced at once
PULSE_SECONDS = 10  # so that a page can tell a quiet table from a dead connection


def _version(ledger: Ledger) -> tuple[int, int]:
    """The revision, and the file's time, which changes too when a sync folder replaces it."""
    try:
        with ledger.view() as view:
            return view.revision, ledger.path.stat().st_mtime_ns
    except (Refusal, OSError):
        return -1, 0


class EventStreams:
    def __init__(self) -> None:
        self._listeners: defaultdict[str, dict[asyncio.Event, str]] = defaultdict(dict)
        self._reads: dict[str, asyncio.Task[tuple[int, int]]] = {}

    def here(self, campaign: str) -> list[str]:
        """The players who have the campaign on screen."""
        return sorted(set(self._listeners.get(campaign, {}).copy().values()))

    def wake(self, campaign: str) -> None:
        self._reads.pop(campaign, None)  # a read in progress may predate the change
        for wakeup in self._listeners.get(campaign, ()):
            wakeup.set()

    async def _read_version(self, ledger: Ledger) -> tuple[int, int]:
        """A campaign's streams wake together, and share one read of its file."""
        read = self._reads.get(ledger.name)
        if read is None or read.done():
            read = self._reads[ledger.name] = asyncio.create_task(run_in_threadpool(_version, ledger))
        return await asyncio.shield(read)

    async def stream(
        self, ledger: Ledger, player: str, still_allowed: Callable[[], bool]
    ) -> AsyncIterator[dict[str, str]]:
        wakeup, sent_at = asyncio.Event(), 0.0
        sent: tuple[tuple[int, int], list[str]] | None = None
        self._listeners[ledger.name][wakeup] = player
        self.wake(ledger.name)
        try:
            while True:
                woken = wakeup.is_set()
                wakeup.clear()
                version = await self._read_version(ledger)
                news, pulse_is_due = (version, self.here(ledger.name)), monotonic() - sent_at > PULSE_SECONDS
                # A poll that finds nothing sends nothing, so it need not ask who may listen.
                if (woken or news != sent or pulse_is_due) and not await run_in_threadpool(still_allowed):
                    return
                if news != sent:
                    only_a_move = sent is not None and sent[0][0] != version[0] and sent[1] == news[1]
                    sent, sent_at = news, monotonic()
                    yield {"data": str(version[0])} | ({} if only_a_move else {"event": "stale"})
                elif pulse_is_due:
                    sent_at = monotonic()
                    yield {"event": "pulse", "data": "."}
                with suppress(TimeoutError):
                    # All streams poll on the same beat, and so share one read.
                    await asyncio.wait_for(wakeup.wait(), POLL_SECONDS - monotonic() % POLL_SECONDS)
        finally:
            del self._listeners[ledger.name][wakeup]
            self.wake(ledger.name)
