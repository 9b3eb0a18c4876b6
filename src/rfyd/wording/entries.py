"""A journal entry, in words."""

from collections.abc import Sequence

from msgspec.structs import replace

from rfyd.engine import HOST, Card, Entry
from rfyd.engine.pictures import without_pictures
from rfyd.engine.terms import term, tone
from rfyd.names import listing, shorten
from rfyd.rules.adventures.events import AdventureOpened
from rfyd.rules.editing.overruling import VERDICTS, has_lapsed, interrupt_of, verdict_of
from rfyd.rules.offers import IdeasOffered
from rfyd.rules.rolls.ability_tests import Tested
from rfyd.rules.rolls.interrupts import Interrupted


def cards(entry: Entry) -> list[Card]:
    """One card for each event, in order. An overruled roll shows both verdicts."""
    found = [event.card() for event in entry.events]
    for at, event in enumerate(entry.events if entry.amendments or entry.successors else ()):
        if has_lapsed(entry, at):
            found[at] = Card("edit")
        elif type(event) in VERDICTS and (now := verdict_of(entry, at)) != getattr(event, VERDICTS[type(event)][0]):
            if isinstance(event, Interrupted):
                card, said = interrupt_of(entry, at).card(), term(event.interrupt)
            else:
                # A test's twist was drawn for the outcome that no longer holds.
                idea = "" if isinstance(event, Tested) else found[at].idea
                card, said = replace(found[at], result=term(now), tone=tone(now), idea=idea), found[at].result
            found[at] = replace(card, result=f"{card.result} (overruled; the dice said {said})")
        elif isinstance(event, Interrupted):  # overruled and then overruled back, perhaps about someone else
            found[at] = interrupt_of(entry, at).card()
    return found


def shown(entry: Entry) -> list[Card]:
    """The cards that a reader of the journal sees: no edits, and no story text that was deleted."""
    return [each for each in cards(entry) if each.kind != "edit" and (each.title or each.prose or each.line)]


def told(entry: Entry) -> list[Card]:
    """The cards of a move's reply. Offers are listed apart, and a new adventure comes after its bookkeeping."""
    pairs = [pair for pair in zip(entry.events, cards(entry), strict=True) if not isinstance(pair[0], IdeasOffered)]
    if any(isinstance(event, AdventureOpened) for event in entry.events):
        pairs.sort(key=lambda pair: (pair[1].kind == "scene", isinstance(pair[0], AdventureOpened)))
    return [card for _, card in pairs]


def plain(found: list[Card]) -> str:
    return "\n".join(part for each in found for part in (each.line, without_pictures(each.prose)) if part)


def signature(writers: str, editors: Sequence[str], host: str = HOST) -> str:
    """`Noor, edited by Sam`. Whoever played without a name is the host."""
    return f"{writers or host}, edited by {listing(each or host for each in editors)}" if editors else writers


def summary(entry: Entry) -> str:
    """A few words that say which move this was."""
    found = cards(entry)
    found = [each for each in found if each.title or each.prose or each.kind != "edit"] or [Card("edit", "Bookkeeping")]
    main = next((each for each in found if each.kind not in ("note", "edit")), found[0])
    return shorten(main.title) or f"“{shorten(without_pictures(main.prose), 50)}”"
