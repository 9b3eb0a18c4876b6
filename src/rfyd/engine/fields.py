"""The types of a command's fields, which also say how each is typed in a play line."""

from typing import Annotated, Literal, NamedTuple, TypeAlias

MAX_NAME = 200
MAX_ENTRY = 100_000

Refers: TypeAlias = Literal[
    "", "character", "fighter", "monster", "trait", "supply", "gear", "thread", "page", "npc", "place", "anyone",
    "table", "rule", "world", "track",
]  # fmt: skip


class Syntax(NamedTuple):
    """Where a field stands in a play line, what kind of thing it names, and its greatest length.

    Parsing, help, completion and the default form all read this. A field without one is a `key=value` option.
    """

    place: Literal["word", "option", "text"] = "option"
    refers: Refers = ""
    limit: int = MAX_NAME
    clears: bool = False  # a blank value empties what is there, where it would otherwise count as none


WORD = Syntax("word")
Who: TypeAlias = Annotated[str, Syntax("word", "character")]
Word: TypeAlias = Annotated[str, WORD]
Text: TypeAlias = Annotated[str, Syntax("text", limit=MAX_ENTRY)]
Prose: TypeAlias = Annotated[str, Syntax(limit=MAX_ENTRY)]
NewProse: TypeAlias = Annotated[str | None, Syntax(limit=MAX_ENTRY, clears=True)]  # None leaves what is there
