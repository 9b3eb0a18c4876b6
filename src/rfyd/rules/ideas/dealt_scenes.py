"""Dealing a scene that follows from the story: an adventure's opening, a lead, an answer to an omen, or the finale."""

from typing import Literal, TypeAlias

from rfyd.engine import sentences
from rfyd.engine.adventure import PLAYING, Adventure, Idea
from rfyd.names import fold
from rfyd.rules.adventures.events import PLANNED
from rfyd.rules.rolls.dealer import Dealer
from rfyd.rules.rolls.stage import ROLES
from rfyd.tables import slots
from rfyd.worlds.plot_scenes import PlotScene, labelled
from rfyd.worlds.plots import Plot, any_genre, at_step

Angle: TypeAlias = Literal["lead", "counter", "aside"]

PIECES = 3
_LABELS: dict[Angle, str] = {"lead": "Toward the goal", "counter": "Against the opponent", "aside": "Something else"}


def _due(plot: Plot, adventure: Adventure, angle: Angle) -> list[PlotScene]:
    """What the plot has for this angle by now. Only the last omen can still be answered."""
    if angle == "counter":
        omens = adventure.threat * len(plot.omens) // adventure.size
        return plot.countermoves[omens - 1 : omens] if omens else []
    lead = at_step(plot.leads, adventure.progress + 1, adventure.size)
    return plot.sidetracks if angle == "aside" else [lead] if lead else []


def _written(dealer: Dealer, angle: Angle) -> tuple[str, PlotScene]:
    """The scene's label, and whatever of it the adventure's plot gives.

    A scene that was played is not offered again, even if it was lost. A finale that was set aside is.
    """
    adventure, plot = dealer.state.adventure, dealer.stage.plot
    if not adventure:
        return "A scene, with no adventure", PlotScene()
    if adventure.finale:
        return "The finale", plot.finale if plot else PlotScene()
    if plot and angle == "lead" and not adventure.scenes and PLANNED not in dealer.state.dealt:
        label, due = "The opening", [plot.opening]
    else:
        label, due = _LABELS[angle], _due(plot, adventure, angle) if plot else []
    instead = "A detour toward the goal" if angle == "lead" else _LABELS["aside"]
    for called, choice in ((label, due), (instead, plot.sidetracks if plot else [])):
        scenes = {scene.purpose: scene for scene in choice}
        if left := dealer.undealt(PLANNED, scenes):
            dealer.once(PLANNED, left[0])
            return called, scenes[left[0]]
    return label, PlotScene()


def _way_in(dealer: Dealer, scene: PlotScene, angle: Angle) -> str:
    """How the party might begin a finale that the plot has written. Blank for any other scene."""
    if not (adventure := dealer.state.adventure) or not adventure.finale or not scene.purpose:
        return ""
    if adventure.finale == "opponent":  # too late for the plot's own ways in
        return dealer.idea("last-stand")
    if ways := dealer.undealt(PLANNED, labelled(scene.turns, "Approach")):
        return dealer.filled(dealer.once(PLANNED, ways[0]), adventure.slots)
    return "" if angle == "lead" else dealer.idea("approach")


def _unspent(dealer: Dealer, pieces: str) -> list[str]:
    """A plot's piece that is also a row of the world's table is dealt as that row."""
    table = dealer.shelf.generator("piece")[0]
    rows = {row.text for row in table.rows}
    return [dealer.once(table.name, each) if each in rows else each for each in map(str.strip, pieces.split(","))]


def _location(dealer: Dealer, scene: PlotScene, cast: dict[str, str]) -> str:
    """A scene for any genre keeps the setting that its turns need, and is put near one of the world's own."""
    if not scene.location:
        return dealer.idea("location")
    is_borrowed = bool(dealer.stage.plot and dealer.stage.plot.heading in any_genre().sections)
    if is_borrowed and dealer.has_own("location") and not scene.location.startswith("[[@place]]"):
        near = slots.filled("(near [[@place]])", lambda _: dealer.idea("location"))
        return f"{dealer.filled(scene.location, cast)} {near}"
    return dealer.filled(scene.location, cast)


def deal_scene(dealer: Dealer, angle: Angle = "lead") -> Idea:
    """At least one of its parts names a page that the campaign has already, if it has any."""
    adventure, (label, written) = dealer.state.adventure, _written(dealer, angle)
    cast = adventure.slots if adventure else {}
    props = {slot: name for slot, name in cast.items() if slot not in ROLES and dealer.stage.is_on(name)}
    table = "purpose" if not adventure else "finale" if adventure.finale else "purpose" if angle == "aside" else angle
    location = _location(dealer, written, cast)
    purpose = dealer.filled(written.purpose, cast) or dealer.idea(table, **(props if table != "purpose" else {}))
    if way := _way_in(dealer, written, angle):
        purpose = sentences([purpose, way])
    dealer.once(PLAYING, written.purpose)
    pieces = [dealer.filled(piece, cast) for piece in _unspent(dealer, written.pieces) if piece]
    pieces += dealer.ideas("piece", PIECES - 1 - len(pieces), pieces)
    if len(pieces) < PIECES:
        said = fold(" ".join([location, purpose, *pieces]))
        names_one = dealer.named or any(fold(name) in said for slot, name in cast.items() if slot.startswith("="))
        pieces.append(dealer.idea("piece", pieces) if names_one else dealer.idea("cameo"))
    text = sentences([purpose, location and f"Where: {location}"])
    if way and angle != "lead":  # the first idea of the offer has said the rest
        label, text = "The finale, another way", sentences([way])
    return Idea(text, label, "scene", "", location, purpose, tuple(pieces), dealer.gather())
