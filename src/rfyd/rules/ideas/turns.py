"""What an adventure's plot has written for the scene that is open."""

from rfyd.engine.adventure import PLAYING, Idea
from rfyd.names import stems
from rfyd.rules.ideas.prices import can_pay, priced
from rfyd.rules.rolls.dealer import Dealer, checksum
from rfyd.tables.slots import filled
from rfyd.worlds.plot_scenes import labelled

TURNS = "Turns"  # the deck of those that were taken


def _of_open_scene(dealer: Dealer, label: str) -> list[str]:
    if not (plot := dealer.stage.plot):
        return []
    playing = dealer.state.dealt.get(PLAYING, [])[-1:]  # where two copies each opened a scene, the later stays open
    scenes = (plot.opening, *plot.leads, *plot.countermoves, *plot.sidetracks, plot.finale)
    return labelled((turn for scene in scenes if checksum(scene.purpose) in playing for turn in scene.turns), label)


def written_rows(dealer: Dealer, label: str, *, again: bool = False) -> list[str]:
    """Those with this label that have not been offered yet, or with `again`, not been taken."""
    return dealer.undealt(TURNS, _of_open_scene(dealer, label), unseen=not again)


def _touches(row: str, just_asked: set[str], earlier: list[set[str]]) -> bool:
    """One shared word ties a row to the question that it would follow, and two to an earlier one."""
    words = stems(row)
    return bool(words & just_asked) or any(len(words & each) >= 2 for each in earlier)


def written_turns(
    dealer: Dealer,
    label: str,
    most: int,
    heading: str = "",
    bound: dict[str, str] | None = None,
    *,
    again: bool = False,
    settled: str = "",
) -> list[Idea]:
    """Up to `most` of those rows, as ideas. None takes what the hero lacks, or reopens a question that is `settled`."""
    if not (adventure := dealer.state.adventure) or not (rows := written_rows(dealer, label, again=again)):
        return []
    slots = adventure.slots | (bound or dealer.at_hand())
    rows = [row for row in rows if can_pay(dealer.state, row, slots.get("hero", ""))]
    asked, earlier = stems(settled), [stems(each) for each in dealer.settled]
    rows = [row for row in rows if not _touches(filled(row, lambda slot: slots.get(slot, "")), asked, earlier)]
    return [priced(dealer, dealer.once(TURNS, row), heading, slots) for row in rows[:most]]
