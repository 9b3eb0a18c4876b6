"""What follows from a roll: what goes wrong after a failed test, and an oracle's “but” or “and”."""

from itertools import islice

from rfyd.engine import Entry, Past
from rfyd.engine.adventure import Idea, PriceKind
from rfyd.engine.terms import term
from rfyd.rules.editing.overruling import verdict_of
from rfyd.rules.ideas.prices import deal_priced
from rfyd.rules.ideas.turns import written_turns
from rfyd.rules.offers import OFFERED, IdeasOffered
from rfyd.rules.rolls.ability_tests import Tested
from rfyd.rules.rolls.dealer import Dealer
from rfyd.rules.rolls.open_questions import named_in
from rfyd.rules.rolls.oracle import Asked, TableAsked
from rfyd.rules.rolls.overruled import Overruled

JUST_THEN = "Just then"  # the label of a scene's turn that follows an answer
_LABELS = {
    "failure": "What goes wrong?",
    "epic-failure": "What goes wrong?",
    "yes-but": "What is the but?",
    "no-but": "What is the but?",
    "yes-and": "And what else?",
    "no-and": "And what else?",
}
_PRICES: frozenset[PriceKind] = frozenset(("harm", "supply", "money", "thing", "condition", "threat"))
_TURNS_FOR = {"str": "Body", "dex": "Body", "con": "Body", "int": "Wits", "wis": "Wits", "cha": "Words"}
_LOOK_BACK = 20  # entries


def _verdict(entry: Entry) -> str:
    """As it stands now. A table's answer counts if it opens as the oracle's do: “Yes, but…” is `yes-but`."""
    if not entry.events or not isinstance(entry.events[0], Tested | Asked | TableAsked):
        return ""
    verdict = verdict_of(entry, 0)
    if isinstance(entry.events[0], TableAsked):
        words = verdict.lower().replace(",", " ").replace("-", " ").strip(".… ").split()
        return "-".join(words) if len(words) == 2 and words[0] in ("yes", "no") else ""
    return verdict


def follow_up_label(entry: Entry) -> str:
    """What `/stuck` offers for this entry, such as “What goes wrong?”. Blank if it has nothing to follow up."""
    return _LABELS.get(_verdict(entry), "")


def roll_to_follow(past: Past) -> Entry | None:
    """The roll that has just been made or overruled, if it has a follow-up and nothing but offers has come since."""
    for entry in islice(past.backwards(), _LOOK_BACK):
        first = entry.events[0]
        if not (isinstance(first, IdeasOffered) and first.ideas):
            rolled = past.entry(first.entry) if isinstance(first, Overruled) else entry
            return rolled if follow_up_label(rolled) else None
    return None


def questions_of_scene(past: Past, scene: int) -> list[str]:
    """Those that lately got a yes or a no."""
    firsts = (entry.events[0] for entry in islice(past.backwards(), _LOOK_BACK * 2) if entry.scene == scene)
    return [each.question for each in firsts if isinstance(each, Asked | TableAsked)]


def follow_ups(dealer: Dealer, entry: Entry) -> list[Idea]:
    if isinstance(rolled := entry.events[0], Tested):
        return _setbacks(dealer, rolled, entry.number)
    assert isinstance(rolled, Asked | TableAsked)
    bound, verdict = dealer.at_hand() | named_in(rolled.question, dealer), _verdict(entry)
    # Only the player knows whether the answer was good news, so each of these may cut either way.
    ideas = written_turns(dealer, "", OFFERED, JUST_THEN, bound, again=True, settled=rolled.question)
    return ideas + [deal_priced(dealer, verdict, "", bound) for _ in range(OFFERED - len(ideas))]


def _called_now(dealer: Dealer, who: str, entry: int) -> str:
    """The character who had this name at that entry."""
    for character in dealer.state.characters:
        page = dealer.notebook.named(character.name, "character")
        if page and page.former_names.get(who, 0) > entry:
            return character.name
    return who


def _setbacks(dealer: Dealer, test: Tested, entry: int) -> list[Idea]:
    """The plot's own, or else two with prices of different kinds and one that costs only in the story."""
    bound = dealer.at_hand() | {"hero": _called_now(dealer, test.who, entry)}
    own = f"{test.ability or 'con'}-setback"
    label = f"{term(test.ability)} setback" if test.ability else "Setback"
    ideas: list[Idea] = []
    if any((each.name, each.status) == (test.monster, "active") for each in dealer.state.monsters):
        bound["subject"] = test.monster
        tables = [("blow-cost", "In the fight"), (own, label), ("blow", "In the fight")]
    else:
        if test.ability:
            ideas = written_turns(dealer, _TURNS_FOR[test.ability], 1, label, bound)
        ideas += written_turns(dealer, "Setback", OFFERED - len(ideas), "In the scene", bound, again=True)
        tables = [(own, label), (own, label), ("setback", "Setback")]
    kinds = _PRICES - ({"harm"} if test.monster else set())  # a blow has dealt its harm already
    for at, (what, heading) in list(enumerate(tables, 1))[len(ideas) :]:
        ideas.append(idea := deal_priced(dealer, what, heading, bound, kinds if at < OFFERED else None))
        kinds -= {idea.price.kind} if idea.price else set()
    return ideas
