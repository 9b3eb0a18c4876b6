"""Questions that a subcommand asks on a terminal. A script is never asked."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from rfyd.cli.output import say
from rfyd.errors import WouldReplace

T = TypeVar("T")


def can_ask(as_json: bool) -> bool:
    return not as_json and sys.stdin.isatty() and sys.stderr.isatty()


def choose(question: str, labels: dict[str, str]) -> str:
    """The key that the player types. Enter alone gives the first."""
    say("\n".join([question, *(f"  {key}: {label}" for key, label in labels.items())]), err=True)
    answer: str = click.prompt("Which", type=click.Choice(list(labels)), default=next(iter(labels)), err=True)
    return answer


def deciding(store: Callable[[Any], T], existing: str | None, as_json: bool) -> T:
    """Call `store` with the answer to `--existing`. If it needs one and has none, ask, or else keep both."""
    if existing or not can_ask(as_json):
        return store(existing or "both")
    try:
        return store(None)
    except WouldReplace as need:
        return store(choose(need.question, need.choices))
