"""The stretch of the journal that a page shows."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rfyd.campaign.story.journal import Journal, up_to_length
from rfyd.engine import Card, Entry
from rfyd.engine.state import State
from rfyd.rules.conflicts.narration import ConflictWon, DieNarrated
from rfyd.rules.editing.edits import editors_of, edits_of, prose_of, words_of
from rfyd.rules.editing.overruling import verdict_places
from rfyd.rules.heroes.wounds import Healed
from rfyd.rules.merging.joins import is_of_join, open_differences
from rfyd.rules.merging.sheet_differences import Difference
from rfyd.rules.rolls.oracle import Asked, TableAsked
from rfyd.rules.story.scenes import SceneEnded, SceneOpened
from rfyd.web.views.adventure import Beat, beats
from rfyd.web.views.excerpts import readable_cards
from rfyd.wording.detail import NEW_HERO, Told, in_play
from rfyd.wording.entries import shown

PAGE = 50
CHARACTERS_AN_ENTRY = 2_000  # on average, over a page
STRIDE = 10
MAX_SHOWN = 1_000
LOOK_BACK = 200
NOTES_QUOTED = 500  # characters of a page's notes, which the page itself shows whole


def _is_editable(entry: Entry) -> bool:
    """A blank Sequel or question can be filled in. A blank caption on any other roll earns no button,
    unless it was deleted.
    """
    return (
        bool(words_of(entry) or edits_of(entry))
        or prose_of(entry) is not None
        or isinstance(entry.events[0], Asked | TableAsked)
    )


class Block(NamedTuple):
    """One entry; a conflict's whole narration, which reads as one passage; or a run of notes from the set-up."""

    entries: list[Entry]
    cards: list[Card]
    passage: bool
    beats: dict[Card, Beat]
    told: list[Told]  # each of its entries at the level `play`
    folds: dict[Card, str]  # the cards that are folded into one line, with its label

    @property
    def kept(self) -> set[Card]:
        return {card for told in self.told for card in told.kept}

    @property
    def bout_line(self) -> Card | None:
        return next((told.line for told in self.told if told.line), None)

    @property
    def is_workings(self) -> bool:
        """Whether the level `play` tells nothing of it."""
        return not (self.has_story or self.kept or self.bout_line or self.folds)

    @property
    def has_dice(self) -> bool:
        return any(card.faces for card in self.cards)

    @property
    def editable(self) -> str:
        return ",".join(str(entry.number) for entry in self.entries if _is_editable(entry))

    @property
    def may_overrule(self) -> bool:
        return bool(verdict_places(self.entries[0]))

    @property
    def opens_scene(self) -> bool:
        return any(card.kind == "scene" for card in self.cards)

    @property
    def has_passage(self) -> bool:
        return any(card.prose and card.kind != "note" for card in self.cards)

    @property
    def has_story(self) -> bool:
        return bool(self.beats) or any(card.prose or card.kind in ("scene", "sequel", "join") for card in self.cards)

    @property
    def in_scene(self) -> bool:
        return bool(self.entries[0].scene)

    @property
    def is_set_up(self) -> bool:
        return not (self.in_scene or self.is_joined) and all(card in self.folds for card in self.cards)

    @property
    def is_joined(self) -> bool:
        return is_of_join(self.entries[0])

    def starred(self, state: State) -> int:
        """The number of its starred entry, or 0."""
        return next((entry.number for entry in self.entries if entry.number in state.stars), 0)

    def differences(self, state: State) -> dict[int, Difference]:
        return open_differences(self.entries[0], state)

    @property
    def authors(self) -> list[str]:
        return list(dict.fromkeys(entry.author for entry in self.entries))

    @property
    def editors(self) -> list[str]:
        return list(dict.fromkeys(editor for entry in self.entries for editor in editors_of(entry)))


class JournalPage(NamedTuple):
    """`older` and `later` are the `start` and `size` that show one page more. A start of 0 follows the story's end."""

    blocks: list[Block]
    older: dict[str, int] | None
    later: dict[str, int] | None


def page(journal: Journal, start: int, size: int) -> JournalPage:
    size = min(max(size, 1), MAX_SHOWN)
    following = filter(shown, journal.forwards(start - 1) if start else journal.backwards())
    entries = _pageful(following, size)
    beyond = start and next(following, None)
    if not start:
        entries.reverse()
    if not start and len(entries) == size > STRIDE:
        # The top moves on in strides: each time that it does, the browser must paint the whole journal again.
        top = -(-entries[0].number // STRIDE) * STRIDE
        entries = [entry for entry in entries if entry.number >= top]
    grown = size + PAGE
    older = later = None
    slides = start or grown > MAX_SHOWN
    earlier = filter(shown, journal.backwards(entries[0].number if entries else start))
    if before := _pageful(earlier, PAGE if slides else 1):
        older = {"start": before[-1].number if slides else 0, "size": min(grown, MAX_SHOWN)}
    if beyond:
        past_a_page = entries[min(len(_pageful(entries, PAGE)), len(entries) - 1)].number
        later = {"start": past_a_page if grown > MAX_SHOWN else start, "size": min(grown, MAX_SHOWN)}
    # Once play has begun the set-up is folded away, unless the reader has come looking for an entry.
    return JournalPage(_blocks(entries, not start and any(entry.scene for entry in entries)), older, later)


def _pageful(entries: Iterable[Entry], size: int) -> list[Entry]:
    """The first `size` entries, or fewer where they are so long that a page of them would be slow."""
    return list(up_to_length(islice(entries, size), max(size, PAGE) * CHARACTERS_AN_ENTRY))


def _blocks(entries: list[Entry], fold_set_up: bool) -> list[Block]:
    blocks: list[Block] = []
    first_scene = next((entry.number for entry in entries if entry.scene), 0)
    for told in in_play(entries):
        entry = told.entry
        cards, narrates = readable_cards(entry, NOTES_QUOTED), isinstance(entry.events[0], DieNarrated | ConflictWon)
        sets_up = fold_set_up and entry.number <= first_scene and not is_of_join(entry)
        block = Block([entry], cards, narrates, beats(entry), [told], _folds(entry, cards, sets_up))
        if blocks and (
            (block.passage and isinstance(blocks[-1].entries[-1].events[0], DieNarrated))
            or (block.is_set_up and blocks[-1].is_set_up)
        ):
            blocks[-1].entries.append(entry)
            blocks[-1].cards.extend(block.cards)
            blocks[-1].told.append(told)
            blocks[-1].folds.update(block.folds)
        else:
            blocks.append(block)
    return blocks


def _folds(entry: Entry, cards: list[Card], before_play: bool) -> dict[Card, str]:
    events = entry.events
    if any(isinstance(event, SceneEnded) for event in events):
        return {event.card(): "Recovery" for event in events if isinstance(event, Healed)}
    opens_play = any(isinstance(event, SceneOpened) and event.number == 1 for event in events)
    if not before_play or (entry.scene and not opens_play):
        return {}
    heroes = [event.card() for event in events if isinstance(event, NEW_HERO)]
    return {card: "Setting up" for card in cards if card in heroes or (card.kind == "note" and not card.prose)}


def recent(journal: Journal) -> Iterator[Entry]:
    return islice(journal.backwards(), LOOK_BACK)
