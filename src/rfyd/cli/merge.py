"""`rfyd merge`."""

from pathlib import Path

import click

from rfyd.campaign.copies.merging import merge
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.restoring import read_archive
from rfyd.cli.output import json_option, say_reply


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
