"""Lines that can be read, but almost surely not as they were meant. Each is refused, with the line to type instead."""

import re

from rfyd.errors import Ambiguous
from rfyd.language.arguments import Arguments
from rfyd.language.known_names import naming
from rfyd.language.tokens import Token
from rfyd.language.values import accepts, key_of
from rfyd.language.verbs import Field
from rfyd.names import shorten

# The option whose value people put after a name or a question, without its key.
_OFTEN_BARE = {"supply": "die", "monster": "level", "ask": "odds"}
# Options that are also common in names, as in “Man in 3B”.
_ORDINARY_WORDS = ("in", "new", "on", "to")


def check(arguments: Arguments) -> None:
    _signs(arguments)
    _given_twice(arguments)
    _who_comes_late(arguments)
    _count_comes_first(arguments)
    _someone_else_dies(arguments)
    _option_as_attempt(arguments)
    for key, words in arguments.taken.items():
        field = arguments.fields[key]
        if str in field.kinds and not (field.refers and arguments.name(field, words)):
            _glued_option(arguments, words)
            _bare_value(arguments, field, words)
            if field.place == "word":
                _lost_equals(arguments, words)
    new_name = arguments.taken.get("new", [])
    if arguments.verb.name == "rename" and len(new_name) > 1 and new_name[0].value == "to":
        raise Ambiguous("Leave out “to”, or put the new name in quotes if it starts with that word.")


def _signs(arguments: Arguments) -> None:
    if (dc := arguments.given.get("dc", "")).startswith(tuple("+-−–")):
        raise Ambiguous(f"A DC has no sign. A bonus or a penalty is mod={shorten(dc)}.")
    for key, value in arguments.given.items() if arguments.verb.name == "set" else ():
        if value.startswith("+") and int in arguments.fields.get(key, arguments.verb.fields[0]).kinds:
            raise Ambiguous(f"/set takes the new number itself, so leave out the + in {key}=. /heal adds HP.")


def _given_twice(arguments: Arguments) -> None:
    """`/edit 3 the entry=4` must not edit entry 4."""
    first, field = next(iter(arguments.tokens), None), next(iter(arguments.verb.placed("word")), None)
    by_key = field and field.key in arguments.given and field.key not in arguments.taken
    if first and field and by_key and not first.key and str not in field.kinds and accepts(field, first.value):
        raise Ambiguous(f"{field.key.upper()} is given twice. To use = in the text, put the text in quotes.")


def _who_comes_late(arguments: Arguments) -> None:
    """`/harm 2 Goblin` must not harm the hero."""
    reason = arguments.taken.get("reason")
    if (
        reason
        and "amount" in arguments.taken
        and "who" not in arguments.given
        and arguments.name(arguments.fields["who"], reason)
    ):
        raise Ambiguous(
            f"WHO comes first: /{arguments.verb.name} {arguments.given['reason']} {arguments.given['amount']}"
        )


def _count_comes_first(arguments: Arguments) -> None:
    """`/gain 3 torches` must not put one “3 torches” in the pack."""
    words = arguments.taken.get("thing", []) if "count" not in arguments.given else []
    if len(words) > 1 and not arguments.name(arguments.fields["thing"], words):
        for word in (words[0], words[-1]):
            if number := re.fullmatch(r"[x×]?(\d{1,10})[x×]?", word.value):
                raise Ambiguous(f"Did you mean count={number[1]}? A name in quotes can hold a number.")


def _someone_else_dies(arguments: Arguments) -> None:
    """`/die Ghoul` must not kill the hero, with “Ghoul” for an epitaph."""
    words = arguments.taken.get("text", []) if arguments.verb.name == "die" and "who" not in arguments.given else []
    if not words or words[0].quoted:
        return
    text = arguments.given["text"]
    if (len(words) == 1 and text.isalpha() and text.istitle()) or naming(text, arguments.known("anyone")):
        raise Ambiguous(f"There is no character “{shorten(text)}”. If that is the TEXT, put it in quotes.")


def _option_as_attempt(arguments: Arguments) -> None:
    """`/test dex advantage` must not roll one die, with “advantage” for what is attempted."""
    words = arguments.taken.get("text", []) if arguments.is_attempt else []
    if not words or words[0].quoted:
        return
    text, fields = arguments.source(words), arguments.fields
    quotes = "If that is what is attempted, put it in quotes."
    if "who" not in arguments.given and arguments.name(fields["who"], words):
        raise Ambiguous(f"WHO comes first. {quotes}")
    first, (*_, before, last) = words[0].value, ["", *(word.value for word in words)]
    meant = {
        "mod": next((each for each in (first, last) if re.fullmatch(r"[-+−–]\d+", each)), ""),
        "dc": last if before.casefold() == "dc" and last.isdecimal() else "",
        "edge": last if before == "with" and last != "none" else first if first != "none" else "",
        "use": text if naming(text.partition(",")[0], arguments.known("trait")) == "whole" else "",
    }
    for key, field in fields.items():
        value = meant.get(key) or (text if field.choices and key not in arguments.given else "")
        if value and accepts(field, value):
            raise Ambiguous(f"Did you mean {key}={shorten(value)}? {quotes}")


def _glued_option(arguments: Arguments, words: list[Token]) -> None:
    keys = [field.key for field in arguments.verb.placed("option")] + (["dice"] if arguments.verb.command.rolls else [])
    for word in words:
        glued = re.search(r"[?!.,;\"”]([a-z_]{2,20})=", word.value)
        if glued and not word.quoted and glued[1] in keys and "://" not in word.value:
            raise Ambiguous(f"Put a space before {glued[1]}=, or put the text in quotes.")


def _bare_value(arguments: Arguments, field: Field, words: list[Token]) -> None:
    option = arguments.fields.get(_OFTEN_BARE.get(arguments.verb.name, ""))
    if not option or option.key in arguments.given:
        return
    for size in (2, 1):
        head, value = words[:-size], arguments.source(words[-size:]).strip("()")
        ended = head and (field.place == "word" or head[-1].value.endswith("?"))
        if ended and accepts(option, value):
            raise Ambiguous(
                f"Did you mean {option.key}={value.replace(' ', '-')}? "
                f"To keep “{value}” in the {field.key}, put the whole {field.key} in quotes."
            )


def _lost_equals(arguments: Arguments, words: list[Token]) -> None:
    """`/ally Pip track 6` and `/hero Ada concept: thief`."""
    for word, after in zip(words[1:], [*(word.value for word in words[2:]), ""], strict=False):
        key, colon, _ = word.value.lstrip("-").partition(":")
        option = arguments.fields.get(key_of(key))
        if word.quoted or (key != "dice" and not (option and option.place == "option" and key not in _ORDINARY_WORDS)):
            continue
        fits = after[:1].isdecimal() or (option and str not in option.kinds and accepts(option, after))
        if colon or fits or word.value.startswith("--"):
            raise Ambiguous(f"Did you mean {key}=? An option takes an = sign. A name in quotes can hold any word.")
