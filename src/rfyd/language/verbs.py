"""A command's declaration, read off its class: name, fields, help and examples."""

from functools import cache
from inspect import cleandoc
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from msgspec import NODEFAULT
from msgspec.structs import fields

from rfyd.engine import Command, Refers, Syntax
from rfyd.names import one_line


class Field(NamedTuple):
    attribute: str
    key: str  # as it is typed
    place: Literal["word", "option", "text"]
    refers: Refers
    limit: int
    clears: bool
    default: Any
    many: bool
    choices: tuple[str, ...]
    kinds: frozenset[type]  # those of str, int, bool and None that it takes besides its choices

    @property
    def required(self) -> bool:
        return self.default is NODEFAULT

    @property
    def for_programs(self) -> bool:
        """An option that an interface fills in, such as what the player saw before they wrote. Menus leave it out."""
        return self.place == "option" and (
            self.key in ("seen", "sure", "new", "existing", "picture", "id")
            or (self.key, int in self.kinds) == ("die", True)
        )


class Verb(NamedTuple):
    name: str
    command: type[Command]
    summary: str
    examples: tuple[str, ...]
    fields: tuple[Field, ...]

    def placed(self, place: str) -> list[Field]:
        return [field for field in self.fields if field.place == place]

    @property
    def usage(self) -> str:
        """`/use [WHO] SUPPLY dice=`."""
        words = [*self.placed("word"), *self.placed("text")]
        parts = [field.key.upper() if field.required else f"[{field.key.upper()}]" for field in words]
        parts += [f"{field.key}=" for field in self.placed("option")] + (["dice="] if self.command.rolls else [])
        return " ".join([f"/{self.name}", *parts])


def name_of(command: type[Command]) -> str:
    return str(command.__struct_config__.tag)


@cache
def verb_of(command: type[Command]) -> Verb:
    summary, _, examples = cleandoc(command.__doc__ or "").partition("\n\n")
    declared = tuple(_field(field.name, field.type, field.default) for field in fields(command))
    return Verb(name_of(command), command, one_line(summary), tuple(examples.splitlines()), declared)


def _field(attribute: str, annotation: Any, default: Any) -> Field:
    typed = Syntax()
    if get_origin(annotation) is Annotated:
        annotation, typed = get_args(annotation)
    many, choices, kinds, pending = False, list[str](), set[type](), [annotation]
    while pending:
        part = pending.pop(0)
        many |= get_origin(part) is tuple
        if get_origin(part) is Literal:
            choices += get_args(part)
        elif part in (str, int, bool, NoneType):
            kinds.add(part)
        else:
            pending += get_args(part)
    key = attribute.rstrip("_")  # `with_` and `int_` avoid Python's own words
    return Field(
        attribute,
        key,
        typed.place,
        typed.refers,
        typed.limit,
        typed.clears,
        default,
        many,
        tuple(choices),
        frozenset(kinds),
    )
