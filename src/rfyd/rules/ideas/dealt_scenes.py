"""Dealing a scene that follows from the story: an adventure's opening, a lead, an answer to an omen, or the finale."""

from typing import Literal, TypeAlias

from rfyd.engine import Turn, sentences
from rfyd.engine.adventure import Idea
from rfyd.names import fold
from rfyd.rules.adventures.clocks import slots_of
from rfyd.rules.adventures.events import PLANNED
from rfyd.rules.rolls.dealer import Dealer
from rfyd.rules.story.sequels import last_ending
from rfyd.worlds.plots import at_step, plot_called

Angle: TypeAlias = Literal["lead", "counter", "aside"]

PIECES = 3
_LABELS: dict[Angle, str] = {"lead": "Toward the goal", "counter": "Against the opponent", "aside": "Something else"}


def _written(dealer: Dealer, angle: Angle) -> tuple[str, dict[str, str]]:
    """The scene's label, and whatever of it the adventure's plot gives."""
    if not (adventure := dealer.state.adventure):
        return "", {}
    plot = plot_called(adventure.plot, dealer.shelf.world)
    if adventure.finale:
        finale = plot.finale if plot else {}
        return "The finale", finale if angle == "lead" else {"location": finale.get("location", "")}
    if not plot or angle != "lead":
        return _LABELS[angle], {}
    if not adventure.scenes and PLANNED not in dealer.state.dealt:
        return "The opening", plot.opening
    return _LABELS[angle], {"purpose": at_step(plot.leads, adventure.progress + 1, adventure.size)}


def _unspent(dealer: Dealer, pieces: str) -> list[str]:
    """A plot's piece that is also a row of the world's table is dealt as that row."""
    table = dealer.shelf.generator("piece")[0]
    rows = {row.text for row in table.rows}
    return [dealer.once(table.name, each) if each in rows else each for each in map(str.strip, pieces.split(","))]


def loose_end(turn: Turn) -> str:
    """The last Sequel's interrupt, for the first scenes that are offered after it."""
    adventure, is_first = turn.state.adventure, all(idea.kind != "scene" for idea in turn.state.ideas)
    is_due = adventure and adventure.scenes and not adventure.finale and is_first
    return ending.interrupt.meaning if is_due and (ending := last_ending(turn.past, turn.state)) else ""


def deal_scene(dealer: Dealer, angle: Angle = "lead", interrupt: str = "") -> Idea:
    """At least one of its parts names a page that the campaign has already, if it has any.

    A scene aside from the adventure plays out the `interrupt`, if there is one.
    """
    adventure, (label, written) = dealer.state.adventure, _written(dealer, angle)
    if angle == "aside" and interrupt:
        label, written = "Play out the interrupt", {"purpose": f"Come out of this well: {interrupt}"}
        dealer.made_up += [page for idea in dealer.state.ideas for page in idea.dealt.pages if page.name in interrupt]
    cast = slots_of(adventure) if adventure else {}
    present = {slot: name for slot, name in cast.items() if name not in dealer.left_out}
    table = "purpose" if not adventure else "finale" if adventure.finale else "purpose" if angle == "aside" else angle
    # A lead that was tried and lost is not offered again. A finale that was set aside is.
    planned = written.get("purpose", "")
    planned = planned if table == "finale" or angle == "aside" else dealer.once(PLANNED, planned)
    location = dealer.filled(written.get("location", ""), cast) or dealer.idea("location")
    purpose = dealer.filled(planned, cast) or dealer.idea(table, **(present if table != "purpose" else {}))
    pieces = [dealer.filled(piece, cast) for piece in _unspent(dealer, written.get("pieces", "")) if piece]
    pieces += dealer.ideas("piece", PIECES - 1 - len(pieces), pieces)
    if len(pieces) < PIECES:
        said = fold(" ".join([location, purpose, *pieces]))
        names_one = dealer.named or any(fold(name) in said for slot, name in cast.items() if slot.startswith("="))
        pieces.append(dealer.idea("piece", pieces) if names_one else dealer.idea("cameo"))
    text = sentences([purpose, location and f"Start from: {location}"])
    return Idea(text, label, "scene", "", location, purpose, tuple(pieces), dealer.gather())
