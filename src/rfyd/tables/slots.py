"""Slots such as `[[@person]]`, which stand in a table's row for something in the campaign."""

import re
from collections.abc import Callable
from functools import cache

# What each stands for where there is no campaign to fill it.
ANYTHING = {
    "person": "someone",
    "place": "somewhere",
    "faction": "a faction",
    "thing": "something",
    "thread": "an open question",
    "hero": "a hero",
    "opponent": "the opponent",
    "goal": "the goal",
    "friend": "a friend",
    "stranger": "a stranger",
    "subject": "someone",
    "piece": "something nearby",
}
SLOT = re.compile(rf"\[\[\s*@({'|'.join(ANYTHING)})\s*\]\]", re.IGNORECASE)
_STARTS_A_SENTENCE = re.compile(r"(?:^|[.?!]\s+|[“\"])$")


def filled(text: str, fill: Callable[[str], str] = ANYTHING.__getitem__) -> str:
    """A slot that stands twice means the same one both times. A name's own article takes the case of its place."""
    once = cache(fill)

    def name_at(slot: re.Match[str]) -> str:
        name = once(slot[1].lower())
        if _STARTS_A_SENTENCE.search(text[: slot.start()]):
            return name[:1].upper() + name[1:]
        return name[0].lower() + name[1:] if name.startswith(("The ", "A ", "An ")) else name

    return SLOT.sub(name_at, text)
