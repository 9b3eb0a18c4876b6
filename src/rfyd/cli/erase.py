"""`rfyd erase`."""

import click

from rfyd.campaign.copies import erasing
from rfyd.campaign.library.folder import Library
from rfyd.cli.asking import can_ask
from rfyd.cli.output import json_option, say, say_reply
from rfyd.errors import NotAllowed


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
