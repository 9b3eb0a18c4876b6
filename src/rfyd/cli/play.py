"""`rfyd play`: at a terminal the prompt, and otherwise the lines of standard input."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TextIO

import click

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.campaign.library.folder import Library
from rfyd.cli.output import json_option, say, say_json
from rfyd.engine import MAX_NAME
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.language.parser import MAX_LINE
from rfyd.language.values import check_name
from rfyd.play import play

MAX_SKIPPED = 1_000_000_000  # characters of one overlong line, after which the input is taken to be endless


@click.command("play")
@click.argument("campaign", required=False)
@click.option("--as", "author", metavar="NAME", default="", help="Your name, shown with your entries in co-op.")
@click.option("--real-dice", is_flag=True, help="Roll real dice: the prompt asks for each as it is needed.")
@click.option("--plain", is_flag=True, help="No colour and no redrawing, for a screen reader.")
@json_option
def play_command(campaign: str | None, author: str, real_dice: bool, plain: bool, as_json: bool) -> None:
    """Play at a prompt, or play the lines of standard input."""
    author, ledger = check_name(author, MAX_NAME), None
    if campaign is not None:
        ledger = Library().locate(campaign)
        ledger.state()  # a file that cannot be played is refused once, before any line is read
    if not isinstance(sys.stdin, io.TextIOWrapper):
        raise NotUnderstood("Standard input is closed, so there is nothing to play.")
    # Bytes that are no UTF-8 get through as surrogates, so that only their own line is refused.
    sys.stdin.reconfigure(errors="surrogateescape")
    if sys.stdin.isatty() and not as_json:
        _run_prompt(ledger, author, real_dice, plain or not sys.stdout.isatty() or os.environ.get("TERM") == "dumb")
    elif ledger is None:
        raise NotUnderstood("Name the campaign to play these lines in: rfyd play CAMPAIGN. `rfyd list` shows them.")
    else:
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
        all_played = _play_lines(ledger, sys.stdin, author, real_dice, as_json)
        _sync_after(ledger)
        sys.exit(0 if all_played else 1)


def _sync_after(ledger: Ledger) -> None:
    """Only after the last line, so that a script's entry numbers and dice are those that it expects."""
    from rfyd.syncing import local

    with suppress(Refusal):  # no place is set, or another rfyd is syncing
        if (status := local.sync(ledger.home, ledger, patient=True).status).cause:
            say(f"{status.words}. {status.cause}", err=True)


def _run_prompt(ledger: Ledger | None, author: str, real_dice: bool, plain: bool) -> None:
    from rfyd.terminal import campaign_picker, keyboard, line_editor, repl, screen

    library = Library()
    reader = (keyboard.Keyboard if plain else line_editor.LineEditor)(screen.Screen(plain), library.home)
    try:
        ledger = ledger or campaign_picker.choose(library, reader)
    except EOFError:
        return
    repl.Repl(ledger, reader, author, real_dice).run()


def _lines(source: TextIO) -> Iterator[str]:
    """Each line as soon as it is complete. An overlong one is cut, still too long to play, and the rest is skipped."""
    while line := source.readline(MAX_LINE + 1):
        yield line
        skipped = 0
        while line and not line.endswith("\n"):
            skipped += len(line := source.readline(MAX_LINE))
            if skipped > MAX_SKIPPED:
                raise NotAllowed("That line has no end, so play stops here.")


def _play_lines(ledger: Ledger, source: TextIO, author: str, real_dice: bool, as_json: bool) -> bool:
    """Whether every line was played."""
    all_played = True
    for number, line in enumerate(_lines(source), 1):
        words = line.strip().strip("\ufeff").strip()
        if not words and len(line) <= MAX_LINE:
            continue
        quits = words.casefold() == "/quit"
        try:
            reply: Reply = {"ok": True, "text": "Everything is saved."}
            if not quits:
                reply = play(ledger, line, dice=() if real_dice else None, author=author)
        except Refusal as refusal:
            reply, all_played = refusal.as_json(), False
        if as_json:
            say_json(reply)
        else:
            say(reply["text"] if reply["ok"] else f"Line {number}: {reply['error']}", err=not reply["ok"])
            if "warning" in reply:
                say(f"Line {number}: {reply['warning']}", err=True)
        if quits:
            break
    return all_played
