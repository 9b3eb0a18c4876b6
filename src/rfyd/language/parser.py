"""Reads a play line into a command."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from rfyd.campaign.story.view import View
from rfyd.dice import split_faces
from rfyd.engine import MAX_ENTRY, Command
from rfyd.engine.notebook import PageTitle
from rfyd.engine.registry import COMMANDS
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.language import typos
from rfyd.language.arguments import Arguments
from rfyd.language.known_names import PAGE_REFERENCES
from rfyd.language.values import build, check_text
from rfyd.language.verb_lookup import find_verb
from rfyd.language.verbs import Verb, verb_of
from rfyd.names import fold
from rfyd.rules.adventures.clocks import SceneOutcome
from rfyd.rules.adventures.moves import Adventure
from rfyd.rules.house import Rule
from rfyd.rules.notebook.world import World
from rfyd.rules.story.scenes import End, Story

MAX_LINE = MAX_ENTRY + 10_000  # an entry, and room for the command around it

_HEAD = re.compile(r"[\s\ufeff\u200b]*/(?!/)(\S*)")


class Parsed(NamedTuple):
    command: Command
    faces: tuple[str, ...] | None = None


def verb_in(line: str) -> Verb | None:
    """The known command that the line starts with."""
    head = _HEAD.match(line)
    command = head and COMMANDS.get(fold(head[1][:50]))
    return verb_of(command) if command else None


def names_for(line: str, view: View) -> tuple[State, list[PageTitle]]:
    """As much of the campaign as `parse` needs for this line. Story text needs none."""
    refers = {field.refers for field in verb.fields} - {""} if (verb := verb_in(line)) else set()
    pages = view.notebook.named_in(line) if refers & {*PAGE_REFERENCES} or (verb and verb.name == "die") else []
    return view.state if refers else State(), pages


def parse(line: str, state: State, pages: Sequence[PageTitle] = ()) -> Parsed:
    """The state and the pages serve only to tell where a name of several words ends, and whether WHO was left out."""
    if len(line) > MAX_LINE:
        raise NotAllowed(f"An entry holds at most {MAX_ENTRY:,} characters, and this has more.")
    line = check_text(line, MAX_LINE).lstrip("\ufeff")
    head = _HEAD.match(line)
    if not head:
        if not line.strip():
            raise NotUnderstood("The line is blank.", advice="Write some story, or a command such as /help.")
        return Parsed(build(verb_of(Story), {"text": re.sub(r"^(\s*)//", r"\1/", line)}))
    verb, rest = find_verb(head[1]), line[head.end() :]
    if verb.command.verbatim:
        return Parsed(build(verb, {verb.fields[0].key: rest.strip()}))
    if second := next(filter(None, map(verb_in, rest.split("\n")[1:])), None):
        raise NotUnderstood(f"One command at a time: send /{verb.name} first, and then /{second.name}.")
    if verb.command is World and not rest.strip():
        return parse("/lore", state)
    if verb.command is Adventure and not rest.strip() and state.adventure:
        return parse("/party", state)
    if verb.command is End and rest.strip() in get_args(SceneOutcome):  # no Sequel is just that word
        rest = f" outcome={rest.strip()}"
    if verb.command is Rule:  # the rules write a house rule as name=value
        rest = re.sub(r"^\s*(?!name\b|value\b)([\w-]+)\s*=", r"\1 ", rest, flags=re.IGNORECASE)
    arguments = Arguments(verb, rest, state, pages)
    given = arguments.values()
    typos.check(arguments)
    faces = given.pop("dice", None)
    if faces is not None and not verb.command.rolls:
        raise NotUnderstood(f"/{verb.name} rolls no dice, so it takes no dice=.")
    return Parsed(build(verb, given), None if faces is None else split_faces(faces))
