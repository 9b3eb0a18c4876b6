"""Finding a command by the name that a player typed."""

from rfyd.engine.registry import COMMANDS, by_chapter
from rfyd.errors import NotUnderstood
from rfyd.language.verbs import Verb, verb_of
from rfyd.names import fold, nearest, shorten

# What players try first, where spelling alone would not lead them to the command.
_MEANT = {"?": "help", "h": "help", "r": "roll", "q": "quit", "exit": "quit", "status": "party", "oracle": "ask"}
_MEANT |= {"log": "journal", "check": "test", "damage": "harm", "new": "create", "start": "quickstart"}


def chapters() -> dict[str, list[Verb]]:
    return {chapter: [verb_of(COMMANDS[name]) for name in names] for chapter, names in by_chapter().items()}


def all_verbs() -> list[Verb]:
    """In the order of the help."""
    return [verb for verbs in chapters().values() for verb in verbs]


def find_verb(name: str) -> Verb:
    if command := COMMANDS.get(fold(name[:50])):
        return verb_of(command)
    shuffled = (known for known in COMMANDS if sorted(known) == sorted(fold(name[:50])))
    close = _MEANT.get(fold(name[:50])) or next(shuffled, None) or nearest(name.rstrip("?:"), COMMANDS)
    hint = f"Did you mean /{close}?" if close else "/help lists them, and // starts story text with a slash."
    raise NotUnderstood(f"There is no command /{shorten(name, 30)}. {hint}")
