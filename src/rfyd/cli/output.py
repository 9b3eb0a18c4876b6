"""What every subcommand prints with."""

import sys
from typing import Any, NoReturn

import click

from rfyd.errors import Refusal
from rfyd.names import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def say(text: str, *, err: bool = False) -> None:
    """Print text that may hold a player's words: control characters never reach the terminal."""
    print(printable(text), file=sys.stderr if err else sys.stdout, flush=True)


def say_json(result: object) -> None:
    import json

    print(json.dumps(result), flush=True)


def say_reply(reply: dict[str, Any], as_json: bool) -> None:
    say_json(reply) if as_json else say(reply["text"])


def refuse(refusal: Refusal, as_json: bool, status: int = 1) -> NoReturn:
    if as_json:
        say_json(refusal.as_json())
    else:
        say(str(refusal), err=True)
    sys.exit(status)
