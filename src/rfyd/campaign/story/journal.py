"""The journal: the standing moves as they now read, by the page."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rfyd.campaign.story.log import STANDING, Log
from rfyd.campaign.story.records import decode_events, decode_original
from rfyd.engine import Amendment, Entry, Event
from rfyd.engine.event import amendment_in
from rfyd.errors import NotAllowed
from rfyd.rules.editing.edits import EntryEdited, words_of
from rfyd.rules.notebook.reminders import NOTE_TO_SELF, ReminderLeft, player_key
from rfyd.rules.story.scenes import SceneReframed
from rfyd.wording.entries import shown

SKIMMED = 60_000  # characters of the latest entries that a page looks through for names
NEWEST = 2**31 - 1  # above any entry's number, and within the 32 bits that islice takes in a browser

# The parts of a move's events that were withdrawn since, each after its event's place.
WITHDRAWN = """(SELECT group_concat(written.place || ' ' || part, char(10)) FROM written
    WHERE written.revision = log.revision AND +withdrawn_by IS NOT NULL)"""
# A + before `standing` keeps SQLite off that column's index, where a narrower one serves.
_ENTRIES = f"""
SELECT revision, at, author, scene, events,
    EXISTS (SELECT 1 FROM moves later WHERE later.amends = moves.revision AND +later.standing = {STANDING}),
    {WITHDRAWN}
FROM moves CROSS JOIN log USING (revision) WHERE """
_LATER_AMENDMENTS = f"""
SELECT events FROM moves CROSS JOIN log USING (revision)
WHERE amends = ? AND revision > ? AND +standing = {STANDING} ORDER BY revision"""


class WithdrawnPart(NamedTuple):
    place: int
    part: str
    owner: str
    by: int


class Journal:
    """Its iterators read as they go, so use them before the transaction ends."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def entry(self, number: int) -> Entry:
        for entry in self._select(f"standing = {STANDING} AND revision = ?", number):
            return entry
        raise NotAllowed(f"The journal has no entry {number}.", advice="/journal shows the numbers.")

    def move(self, number: int) -> Entry:
        """A move, whether it stands or was undone."""
        return next(self._select("revision = ?", number))

    def forwards(self, after: int = 0) -> Iterator[Entry]:
        return self._select(f"standing = {STANDING} AND revision > ? ORDER BY revision", after)

    def backwards(self, before: int = NEWEST) -> Iterator[Entry]:
        return self._select(f"standing = {STANDING} AND revision < ? ORDER BY revision DESC", before)

    def latest(self, wanted: Callable[[Entry], bool]) -> Entry | None:
        return next(filter(wanted, self.backwards()), None)

    def page(self, size: int, before: int = NEWEST) -> list[Entry]:
        """The last `size` entries before this number that have something to show, oldest first."""
        return list(islice(filter(shown, self.backwards(before)), min(size, NEWEST)))[::-1]

    def openings(self, *, newest_first: bool = False) -> Iterator[Entry]:
        """The entries that open a scene."""
        return self._select(f"opens AND +standing = {STANDING} ORDER BY revision {'DESC' if newest_first else ''}")

    def note_to_self(self, *names: str) -> str:
        """The note of the player who goes by these names."""
        query = "SELECT revision, text FROM written WHERE owner = ? AND part = ? AND withdrawn_by IS NULL"
        notes = (row for name in names for row in self._log.rows(query, player_key(name), NOTE_TO_SELF))
        return str(max(notes, default=(0, ""))[1]).strip()

    def written_on(self, owner: str) -> list[str]:
        """The texts that stand on a page, or on whatever else keeps words."""
        query = "SELECT text FROM written WHERE owner = ? AND withdrawn_by IS NULL"
        return [text for (text,) in self._log.connection.execute(query, (owner,))]

    def held_by(self, owner: str) -> dict[str, str]:
        """The present text of each of its parts."""
        query = "SELECT part, text FROM written WHERE owner = ? AND withdrawn_by IS NULL ORDER BY revision, rowid"
        return dict(self._log.connection.execute(query, (owner,)))

    def withdrawn_parts(self, after: int = 0) -> dict[int, list[WithdrawnPart]]:
        """By the entry that wrote them."""
        found: dict[int, list[WithdrawnPart]] = {}
        query = "SELECT revision, place, part, owner, withdrawn_by FROM written WHERE revision > ? AND +withdrawn_by"
        for entry, *part in self._log.connection.execute(query, (after,)):
            found.setdefault(entry, []).append(WithdrawnPart(*part))
        return found

    def hides_words(self, entry: Entry) -> bool:
        """Whether undoing this move would bring back words that it withdrew, or touch its author's note to self."""
        return any(isinstance(event, EntryEdited | SceneReframed | ReminderLeft) for event in entry.events) or bool(
            self._log.one("SELECT 1 FROM written WHERE withdrawn_by = ?", entry.number)
        )

    def lacks_words_before(self, entry: Entry) -> bool:
        """Whether this move withdrew words that the file no longer holds, so that no undo can bring them back."""
        if all(type(event).writes is Event.writes and not isinstance(event, Amendment) for event in entry.events):
            return False
        id = self._log.id_at(entry.number)
        query = "SELECT revision, original FROM log WHERE instr(original, ?)"
        found = self._log.connection.execute(query, (id,)).fetchall()
        return any(id in decode_original(original).lost_to and self._log.stands(move) for move, original in found)

    def _select(self, where: str, *values: int) -> Iterator[Entry]:
        for number, at, author, scene, stored, amended, withdrawn in self._log.rows(_ENTRIES + where, *values):
            events = without_withdrawn(stored, withdrawn)
            amendments = []
            standing = f"amends = ? AND +standing = {STANDING} ORDER BY revision"
            for later in self._select(standing, number) if amended else ():
                before, events = events, _amended(events, amendment_in(later.events))
                if events != before or not isinstance(later.events[0], EntryEdited):  # saving it as it was is no edit
                    amendments.append(later)
            yield Entry(number, at, author, scene, events, tuple(amendments), self._successors(number, events))

    def _successors(self, number: int, events: tuple[Event, ...]) -> tuple[Event, ...]:
        if len(events) < 2 or not isinstance(events[0], Amendment):
            return ()
        later = self._log.rows(_LATER_AMENDMENTS, events[0].entry, number)
        return tuple(decode_events(stored)[0] for (stored,) in later)


def without_withdrawn(stored: str, withdrawn: str | None) -> tuple[Event, ...]:
    """A move's events, from the log's column and from `WITHDRAWN`."""
    events: tuple[Event, ...] = decode_events(stored)
    for line in withdrawn.split("\n") if withdrawn else ():
        place, _, part = line.partition(" ")
        at = int(place)
        events = (*events[:at], events[at].without(part), *events[at + 1 :])
    return events


def up_to_length(entries: Iterable[Entry], characters: int = SKIMMED) -> Iterator[Entry]:
    """The first entries, as far as the one that brings their words to this length. Very long ones are slow to read."""
    for entry in entries:
        yield entry
        if (characters := characters - len(words_of(entry) or "")) <= 0:
            return


def _amended(events: tuple[Event, ...], amendment: Amendment | None) -> tuple[Event, ...]:
    for at, event in enumerate(events):
        if amendment and (changed := amendment.amend(event)):
            return (*events[:at], changed, *events[at + 1 :])
    return events
