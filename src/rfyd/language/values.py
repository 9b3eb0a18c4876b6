"""Checks what was typed for each field, and builds the command. Lines, forms and Python calls all pass through here."""

import re
from collections.abc import Mapping
from typing import Any

from rfyd.dice.notation import usual_die
from rfyd.engine import MAX_ENTRY, Command
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.language.verbs import Field, Verb, verb_of
from rfyd.names import fold, listing, nearest, printable, shorten, unknown

MAX_NUMBER = 1_000_000_000
MAX_LIST = 100

_NUMBER = re.compile(r"([+\-−–]?)\s*(\d+)")
_ITEM = re.compile(r'\s{0,9}["“]([^"“”,]*+,[^"“”]*+)["”]\s*+(?=,|$)|([^,]+)')
_NO_TEXT = re.compile("[\x00\ud800-\udfff]")
_FLAGS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_SPELLINGS = {
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
    "intelligence": "int",
    "wisdom": "wis",
    "charisma": "cha",
    "adv": "advantage",
    "dis": "disadvantage",
    "armour": "armor",
}


def key_of(typed: str) -> str:
    key = fold(typed).replace("-", "_")
    return _SPELLINGS.get(key, key)


def check_text(text: str, limit: int = MAX_ENTRY, what: str = "An entry") -> str:
    """The text with plain line ends, or a refusal if it is too long or is no text."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > limit:
        raise NotAllowed(f"{what} holds at most {limit:,} characters, and this has {len(text):,}.")
    if found := _NO_TEXT.search(text):
        cause = "holds a NUL character, as UTF-16 and binary files do" if found[0] == "\0" else "is not UTF-8 text"
        raise NotUnderstood(f"This {cause}. If it comes from a file, save that as UTF-8.")
    return text


def check_name(text: str, limit: int) -> str:
    name = " ".join(check_text(text.strip(), limit, "A name").split())
    if printable(name) != name:
        raise NotUnderstood("A name cannot hold control characters.")
    return name


def accepts(field: Field, typed: str) -> bool:
    try:
        _value(field, typed)
    except Refusal:
        return False
    return True


def _one(field: Field, typed: object) -> Any:
    if not isinstance(typed, str | int):
        raise NotUnderstood(f"{field.key} cannot be {shorten(repr(typed))}.")
    text = str(typed)
    if str in field.kinds:
        return check_text(text.rstrip().lstrip("\n")) if field.limit == MAX_ENTRY else check_name(text, field.limit)
    # `Yes, but`, `critical success:` and `DC 15` are typed as they are printed.
    bare = fold(text[:200]).rstrip(",.:;!")
    word = re.sub(r"[\s,_–]+", "-", bare)
    if (word := _SPELLINGS.get(word) or usual_die(word)) in field.choices:
        return word
    if bool in field.kinds:
        if word not in _FLAGS:
            raise NotUnderstood(f"{field.key}= is yes or no, not “{shorten(text)}”.")
        return _FLAGS[word]
    if int in field.kinds and (number := _NUMBER.fullmatch(bare.removeprefix(field.key).lstrip())):
        if len(number[2]) > 10 or int(number[2]) > MAX_NUMBER:
            raise NotAllowed(f"A number is at most {MAX_NUMBER:,}.")
        return int(number[2]) * (1 if number[1] in "+" else -1)
    wanted = listing([*field.choices, *(["a whole number"] if int in field.kinds else [])], "or")
    close = nearest(text, field.choices)
    raise NotUnderstood(f"{field.key} is {wanted}, not “{shorten(text)}”.{f' Did you mean {close}?' if close else ''}")


def _items(typed: str) -> list[str]:
    """The names in a comma list. One in quotes may hold commas."""
    return [quoted or plain for quoted, plain in _ITEM.findall(typed)]


def _value(field: Field, typed: object) -> Any:
    if not field.many:
        return _one(field, typed)
    if isinstance(typed, str):
        typed = _items(check_text(typed)) if str in field.kinds else re.split(r"[,\s]", check_text(typed))
    items = [item for item in (typed if isinstance(typed, list | tuple) else [typed]) if str(item).strip()]
    if len(items) > MAX_LIST:
        raise NotAllowed(f"A list holds at most {MAX_LIST} things, and a conflict at most 30 participants.")
    return tuple(_one(field, item.strip() if isinstance(item, str) else item) for item in items)


def build(verb: Verb, given: Mapping[str, object]) -> Command:
    """The command for these keys and values. A blank value is as good as none, except where it can clear a text."""
    by_key, values = {field.key: field for field in verb.fields}, {}
    for key, typed in given.items():
        if (field := by_key.get(key_of(key))) is None:
            raise unknown(f"option of /{verb.name} named", key, [*by_key, *(["dice"] if verb.command.rolls else [])])
        blank = isinstance(typed, str) and not typed.strip()
        if typed is not None and (field.clears or not blank):
            try:
                values[field.attribute] = _value(field, typed)
            except Refusal as refusal:
                raise refusal.about(field.key) from None
    for field in verb.fields:
        if field.required and values.get(field.attribute) in (None, ()):
            advice = f"/{verb.name} needs its {field.key.upper()}, as in: {verb.examples[0]}"
            raise NotUnderstood(f"{field.key}= is needed.", advice=advice, worded=advice).about(field.key)
    return verb.command(**values)


def checked(command: Command) -> Command:
    """A command made in Python, held to the same limits as a typed line."""
    return build(verb_of(type(command)), fields_of(command))


def with_option(command: Command, key: str, value: str) -> Command:
    """The command as if `key=value` had been typed too."""
    return build(verb_of(type(command)), fields_of(command) | {key: value})


def key_holding(command: Command, words: str) -> str:
    """The option that was given as these words, alone or in a list. Blank if there is none."""
    for key, value in fields_of(command).items():
        if words and words in (value if isinstance(value, tuple) else (value,)):
            return key
    return ""


def fields_of(command: Command) -> dict[str, object]:
    return {field.key: getattr(command, field.attribute) for field in verb_of(type(command)).fields}
