"""Whether a question may touch what an adventure has yet to reveal. The oracle's dice do not know that."""

import re

from rfyd.names import fold
from rfyd.rules.rolls.dealer import Dealer
from rfyd.tables.slots import SLOT

_READ = 500  # characters
_OF_FACT = ("is", "was", "were", "did", "has", "had")  # as against “Will Orr help?”
_COMMON = "the and are was has had who for not any that this with from have been were does will they them their there"


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{3,}", fold(text))} - {word[:5] for word in _COMMON.split()}


def may_touch_a_secret(question: str, dealer: Dealer) -> bool:
    """True of a question of fact about any of the cast, secret or none, so that a warning gives no twist away."""
    if not (adventure := dealer.state.adventure) or not (plot := dealer.stage.plot) or adventure.finale:
        return False
    names = _stems(" ".join(name for slot, name in adventure.slots.items() if slot != "hero"))
    words, asked = fold(question[:_READ]).split(), _stems(question[:_READ])
    if words and words[0] in _OF_FACT and names & _stems(" ".join(words[1:3])):
        return True
    untold = plot.discoveries[adventure.progress * len(plot.discoveries) // adventure.size :]
    return any(len(asked & _stems(SLOT.sub("", each)) - names) + bool(asked & names) >= 2 for each in untold)
