"""Whether a question may touch what an adventure has yet to reveal. The oracle's dice do not know that."""

from rfyd.names import fold, stems
from rfyd.rules.rolls.dealer import Dealer
from rfyd.tables.slots import SLOT

_OF_FACT = ("is", "was", "were", "did", "has", "had")  # as against “Will Orr help?”


def may_touch_a_secret(question: str, dealer: Dealer) -> bool:
    """True of a question of fact about any of the cast, secret or none, so that a warning gives no twist away."""
    if not (adventure := dealer.state.adventure) or not (plot := dealer.stage.plot) or adventure.finale:
        return False
    names = stems(" ".join(name for slot, name in adventure.slots.items() if slot != "hero"))
    words, asked = fold(question).split(maxsplit=3), stems(question)
    if words and words[0] in _OF_FACT and names & stems(" ".join(words[1:3])):
        return True
    untold = plot.discoveries[adventure.progress * len(plot.discoveries) // adventure.size :]
    return any(len(asked & stems(SLOT.sub("", each)) - names) + bool(asked & names) >= 2 for each in untold)
