"""The price of an idea: how a row states it, who can pay it, and paying it."""

import re
from collections.abc import Callable, Collection

from msgspec.structs import replace

from rfyd.dice import parse, roll
from rfyd.engine import MAX_NAME, Turn, sentences
from rfyd.engine.adventure import Idea, Price, PriceKind
from rfyd.engine.state import Character, State
from rfyd.errors import Refusal
from rfyd.names import fold, one_line, printable, shorten
from rfyd.rules.adventures.clocks import step
from rfyd.rules.fights.combat import MonsterLeft
from rfyd.rules.heroes import traits
from rfyd.rules.heroes.pack import PackChanged
from rfyd.rules.heroes.usage import LADDER, UsageChanged, die_of
from rfyd.rules.heroes.wounds import harm
from rfyd.rules.rolls.dealer import Dealer

_MARK = re.compile(r"\(price:(.{1,300})\)\.?$", re.IGNORECASE)
_NAMING: tuple[PriceKind, ...] = ("condition", "supply", "thing")
_BARE: tuple[PriceKind, ...] = ("money", "threat")
_SEAM = "\x1f"


def split_price(row: str) -> tuple[str, Price | None]:
    """`It gives. (Price: 1d4 harm)` as its text and its price. A price that cannot be read stays in the text."""
    if not (mark := _MARK.search(row)) or not (words := mark[1].split()):
        return row, None
    text, first = row[: mark.start()].rstrip(), words[0].lower().rstrip(":")
    for kind in _NAMING + _BARE:
        if first == kind and (words[1:] or kind != "condition") and not (words[1:] and kind in _BARE):
            return text, Price(kind, what=" ".join(words[1:]))
    amount = " ".join(word for word in words if word.lower() != "harm")
    if amount != " ".join(words) and _is_amount(amount):
        return text, Price("harm", what=amount)
    return row, None


def _is_amount(typed: str) -> bool:
    try:
        return bool(typed) and not parse(typed).comment
    except Refusal:
        return False


def _payer(state: State, who: str) -> Character | None:
    return next((each for each in state.active if each.name == who), None)


def _payable(state: State, price: Price) -> list[Price]:
    """Each way in which it can be paid as things stand: a row that names no supply can mean any of them."""
    if price.kind == "threat":
        return [replace(price, who="")] if state.adventure and not state.adventure.finale else []
    if price.kind == "leaves":
        return [price for each in state.monsters if (each.name, each.status) == (price.who, "active")]
    if not (payer := _payer(state, price.who)):
        return []
    if price.kind in ("supply", "thing"):
        held = payer.pack if price.kind == "thing" else [name for name, die in payer.supplies.items() if die]
        return [replace(price, what=name) for name in held if fold(price.what) in ("", fold(name))]
    if price.kind == "condition":
        return [] if fold(price.what) in map(fold, traits.categories(payer)) else [price]
    return [price] if price.kind == "harm" or payer.purchase_power else []


def can_pay(state: State, row: str, who: str) -> bool:
    price = split_price(row)[1]
    return not price or bool(_payable(state, replace(price, who=who)))


def deal_priced(
    dealer: Dealer, what: str, label: str, bound: dict[str, str], kinds: Collection[PriceKind] | None = None
) -> Idea:
    """An idea whose price, if any, `bound["hero"]` can pay. It is of one of `kinds` where the table has such a row."""
    who = bound.get("hero", "")

    def suits(among: Collection[PriceKind] | None) -> Callable[[str], bool]:
        def wanted(row: str) -> bool:
            if not (price := split_price(row)[1]):
                return among is None
            return (among is None or price.kind in among) and can_pay(dealer.state, row, who)

        return wanted

    row = (kinds and dealer.row(what, suits(kinds), bound)) or dealer.row(what, suits(None), bound)
    return priced(dealer, row, label, bound)


def priced(dealer: Dealer, row: str, label: str, bound: dict[str, str]) -> Idea:
    """The row as an idea, without any price that `bound["hero"]` cannot pay."""
    state, who, (text, price) = dealer.state, bound.get("hero", ""), split_price(row)
    # Filled as one text, so that a slot means the same one in the idea and in its price.
    text, _, named = dealer.filled(f"{text}{_SEAM}{price.what if price else ''}", bound).rpartition(_SEAM)
    ways = _payable(state, Price(price.kind, who, printable(shorten(one_line(named), MAX_NAME)))) if price else []
    return Idea(sentences([text]), label, dealt=dealer.gather(), price=dealer.dice.draw(ways) if ways else None)


def pay(turn: Turn, price: Price) -> None:
    """A price that can no longer be paid lapses, and the idea stands."""
    if not (ways := _payable(turn.state, price)):
        turn.remarks.append(f"Things have changed since the offer, so this does not apply: {price.words}.")
    elif price.kind == "threat":
        step(turn, "threat")
    elif price.kind == "leaves":
        turn.record(MonsterLeft(price.who))
    else:
        _charge(turn, turn.state.named(price.who), price.kind, ways[0].what)


def _charge(turn: Turn, payer: Character, kind: PriceKind, what: str) -> None:
    if kind == "harm":
        rolled = roll(what, turn.dice, f"harm to {payer.name}")
        harm(turn, payer, max(0, rolled.total), rolled if rolled.faces else None)
    elif kind == "condition":
        traits.add(turn, payer, "condition", what)
        turn.remarks.append(
            "Bring it into a test where it would hinder, for −1. Take it off the sheet when the story mends it."
        )
    elif kind == "thing":
        turn.record(PackChanged(payer.name, what, -1, payer.pack[what] - 1))
    else:
        die = die_of(payer, what)
        turn.record(UsageChanged(payer.name, what, die, LADDER[LADDER.index(die) + 1]))
