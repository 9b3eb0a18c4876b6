"""The names in a campaign that a command's words can refer to."""

from collections.abc import Sequence
from typing import Literal, get_args

from rfyd.engine import Refers
from rfyd.engine.notebook import PAGE_KINDS, PageTitle
from rfyd.engine.state import State
from rfyd.names import fold, matches, nearest
from rfyd.rules.heroes.traits import CONCEPT, categories
from rfyd.rules.house import MEANINGS
from rfyd.rules.notebook.renaming import Kind, listed

PAGE_REFERENCES = ("page", "npc", "place", "anyone")
_KINDS: dict[str, tuple[str, ...]] = {
    "fighter": ("character", "monster"),
    "npc": ("person",),
    "page": (*PAGE_KINDS, "character", "thread"),
    "anyone": (*PAGE_KINDS, "character", "thread", "monster"),
}
_JOINERS = ("a", "an", "the", "of", "and", "in", "on", "to", "with", "from", "for")


def known_names(refers: Refers, state: State, pages: Sequence[PageTitle] = ()) -> list[str]:
    if refers == "trait":
        return [CONCEPT, *(trait for character in state.characters for trait in categories(character))]
    if refers == "supply":
        return [supply for character in state.characters for supply in character.supplies]
    if refers == "track":
        return [track.name for character in state.characters for track in character.tracks]
    if refers == "gear":
        return [thing for character in state.characters for thing in character.pack]
    if refers == "rule":
        return list(MEANINGS)
    kinds = _KINDS.get(refers, (refers,))
    in_state = [thing.name for kind in get_args(Kind) if kind in kinds for thing in listed(state, kind)]
    return list(dict.fromkeys(in_state + [page.name for page in pages if page.kind in kinds]))


def naming(typed: str, known: list[str]) -> Literal["whole", "part", ""]:
    """How the words name something known.

    The 2 of `/harm 2` is no part of Goblin 2, and `/buy Ada the rope` gives no “the” to Ada the Bold.
    """
    found = matches(typed, known)
    if found and fold(found[0]) == fold(typed):
        return "whole"
    return "part" if found and not typed.isdecimal() and fold(typed).split()[-1] not in _JOINERS else ""


def misspelt(word: str, known: list[str]) -> str | None:
    """The name, or part of one, that a capitalised word is a typo of."""
    if not word[:1].isupper() or fold(word).endswith("'s"):
        return None
    return nearest(word, [part for name in known for part in (name, *name.split())], 0.8)
