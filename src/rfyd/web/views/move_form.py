"""A form for any move, made from its declaration. So a new move can be played before it has a control of its own."""

from typing import NamedTuple

from rfyd.engine import MAX_ENTRY, Move
from rfyd.engine.state import State
from rfyd.errors import NotUnderstood
from rfyd.language.known_names import known_names
from rfyd.language.verb_lookup import chapters, find_verb
from rfyd.language.verbs import Field, Verb

MAX_SUGGESTED = 200


class Box(NamedTuple):
    """One field of the form. With `choices` it is a menu, and otherwise a box that may offer `suggestions`."""

    key: str
    required: bool
    choices: tuple[str, ...]
    suggestions: list[str]
    is_prose: bool
    hint: str


def moves_by_chapter() -> dict[str, list[Verb]]:
    moves = {title: [verb for verb in verbs if issubclass(verb.command, Move)] for title, verbs in chapters().items()}
    return {title: verbs for title, verbs in moves.items() if verbs}


def form_for(name: str, state: State) -> tuple[Verb, list[Box]]:
    verb = find_verb(name)
    if not issubclass(verb.command, Move):
        raise NotUnderstood(f"“{verb.name}” is no move, so it has no form.")
    fields = [*verb.placed("word"), *verb.placed("text"), *verb.placed("option")]
    return verb, [_box(field, state) for field in fields if not field.for_programs]


def _box(field: Field, state: State) -> Box:
    choices = ("yes", "no") if bool in field.kinds else field.choices
    is_menu = not field.many and not field.kinds & {str, int}
    suggestions = [*choices, *dict.fromkeys(known_names(field.refers, state))][-MAX_SUGGESTED:]
    default = "" if field.required or not field.default else str(field.default)
    hint = "Several, with commas between" if field.many else default
    is_prose = field.limit == MAX_ENTRY and not field.refers
    return Box(field.key, field.required, choices if is_menu else (), suggestions, is_prose, hint)
