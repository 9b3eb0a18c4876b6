"""`rfyd merge` and `rfyd erase`, which both rewrite a campaign's log."""

from pathlib import Path

import click

from rfyd.campaign.copies import erasing
from rfyd.campaign.copies.merging import merge
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.restoring import read_archive
from rfyd.cli.asking import can_ask
from rfyd.cli.output import json_option, say, say_reply
from rfyd.errors import NotAllowed


@click.command("merge")
@click.argument("campaign")
@click.argument("file", type=Path)
@click.option("--preview", is_flag=True, help="Say what would happen, and change nothing.")
@json_option
def merge_command(campaign: str, file: Path, preview: bool, as_json: bool) -> None:
    """Bring in the play of another copy: a JSON export, a backup or a campaign file. A backup is made first."""
    library = Library()
    reply = merge(library.locate(campaign), read_archive(file, library.home), preview=preview).as_json()
    say_reply(reply, as_json)


@click.command("erase")
@click.argument("campaign")
@click.option("--yes", is_flag=True, help="Go ahead without asking.")
@json_option
def erase_command(campaign: str, yes: bool, as_json: bool) -> None:
    """Erase for good what was undone, deleted or replaced, from a campaign and its backups. It asks first."""
    ledger = Library().locate(campaign)
    ledger.meta()  # a missing or damaged campaign is refused before the question
    if not yes:
        if not can_ask(as_json):
            raise NotAllowed(erasing.question(ledger.name), shell="Add --yes to go ahead.")
        say(erasing.question(ledger.name), err=True)
        if not click.confirm("Erase", err=True):
            raise NotAllowed("Nothing was erased.")
    backup = erasing.erase_withdrawn(ledger)
    say_reply({"ok": True, "text": erasing.report(ledger.name), "backup": str(backup)}, as_json)
