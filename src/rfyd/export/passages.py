"""Journal entries as a reader meets them: stretches of prose, each with the mechanics that follow it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rfyd.engine import Card, Entry, sentences
from rfyd.export.adventure_parts import Beat, beat_of
from rfyd.rules.adventures.events import AdventureOpened
from rfyd.rules.editing.edits import editors_of
from rfyd.rules.heroes.levels import EpilogueTold
from rfyd.wording.detail import Detail, Told, in_play
from rfyd.wording.entries import shown
from rfyd.wording.plain_words import without_marks
from rfyd.wording.prose import is_sentence


class Mechanics(NamedTuple):
    """One line of mechanics: a roll with its bookkeeping, or all the dice of a conflict."""

    author: str
    cards: list[Card]
    signed: bool
    editors: list[str]


@dataclass
class Passage:
    """Each item of `prose` is Markdown that stands alone. `authors` has the author of every entry that gave some."""

    kind: Literal["story", "conflict", "sequel", "epilogue"]
    title: str = ""  # whose epilogue it is
    told_by: int = 0  # the number of the last entry that gave prose
    signed: bool = False
    prose: list[str] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    editors: list[str] = field(default_factory=list)  # who rewrote some of it
    mechanics: list[Mechanics] = field(default_factory=list)
    beats: list[Beat] = field(default_factory=list)  # they follow the mechanics

    def __bool__(self) -> bool:
        return bool(self.prose or self.mechanics or self.beats)


def passages(entries: Iterable[Entry], detail: Detail = "all") -> Iterator[Passage]:
    """A conflict is one passage from its first narrated die to its finish, with its sentences run together.

    Nothing is `signed` until a named player has a part in these entries: before that, the host was playing alone.
    Scene headings are left to the caller.
    """
    passage, narrating, runs_on, signed = Passage("story"), False, False, False
    for told in in_play(entries) if detail == "play" else map(Told, entries):
        entry = told.entry
        editors = editors_of(entry)
        signed |= bool(entry.author or editors)
        cards = [card for card in shown(entry) if card.kind != "scene"]
        if not cards:
            continue
        text = "\n\n".join(card.prose for card in cards if card.prose.strip())
        if not narrating and (following := _begun_by(entry, cards, text, passage)) is not None:
            if passage:
                yield passage
            passage, narrating, runs_on = following, following.kind == "conflict", False
        if text:
            sentence = narrating and cards[0].kind in ("narration", "conflict") and is_sentence(text)
            passage.prose.append(_run_on(passage.prose.pop(), text) if sentence and runs_on else text)
            passage.authors.append(entry.author)
            passage.editors += editors
            passage.told_by, passage.signed, runs_on = entry.number, signed, sentence
        if passage.kind != "epilogue":
            beats = {event.card(): beat for event in entry.events if (beat := beat_of(event))}
            titled = [card for card in cards if card.title and not (beats and card in beats)]
            if detail == "play":
                titled = _outcomes(told, titled)
            passage.beats += beats.values()
            _add_mechanics(
                passage.mechanics,
                Mechanics(entry.author, without_marks(entry, titled), signed, [] if text else editors),
            )
        narrating = narrating and cards[0].kind != "conflict"
    if passage:
        yield passage


def _outcomes(told: Told, cards: list[Card]) -> list[Card]:
    """A Part's heading tells of a new adventure."""
    openings = [event.card() for event in told.entry.events if isinstance(event, AdventureOpened)]
    kept = [told.kept[card] for card in cards if card in told.kept and card not in openings]
    return [told.line, *kept] if told.line else kept


def _begun_by(entry: Entry, cards: list[Card], text: str, last: Passage) -> Passage | None:
    if isinstance(event := entry.events[0], EpilogueTold):
        return Passage("epilogue", event.who)
    if cards[0].kind in ("narration", "sequel"):
        return Passage("conflict" if cards[0].kind == "narration" else "sequel")
    same_hands = last.authors[-1:] == [entry.author] and set(last.editors) == set(editors_of(entry))
    if last.kind == "epilogue" or last.beats or (text and (last.mechanics or not same_hands)):
        return Passage("story")
    return None


def _add_mechanics(lines: list[Mechanics], of_entry: Mechanics) -> None:
    author, cards = of_entry.author, of_entry.cards
    for at, card in enumerate(cards):
        last = lines[-1] if lines and lines[-1].author == author else None
        follows = at and (card.kind == "note" or cards[0].kind == "sequel")
        if last and (follows or card.kind == last.cards[0].kind == "narration"):
            last.cards.append(card)
        else:
            lines.append(of_entry._replace(cards=[card]))


def _run_on(told: str, sentence: str) -> str:
    told, sentence = told.strip(), sentence.strip()
    return f"{told}{'.' if told[-1].isalnum() and sentence[0].isupper() else ''} {sentence}"


class Part(NamedTuple):
    role: Literal["title", "working", "result", "idea"]
    text: str


def parts(card: Card) -> list[Part]:
    """The sentences of `card.line`, apart, so that each can be set in its own type."""
    found = (
        Part("title", card.title),
        Part("working", card.working),
        Part("result", card.result),
        Part("idea", card.idea),
    )
    return [Part(role, sentences([text])) for role, text in found if text.strip()]
