"""`rfyd attach`."""

from pathlib import Path

import click

from rfyd.attaching import attach
from rfyd.campaign.library.folder import Library
from rfyd.cli.output import json_option, say_reply


@click.command("attach")
@click.argument("campaign")
@click.argument("picture")
@click.option("--page", default="", metavar="NAME", help="Add it to this page or hero, and not to the journal.")
@click.option("--caption", default="", metavar="TEXT", help="Shown under it, and read out by a screen reader.")
@json_option
def attach_command(campaign: str, picture: str, page: str, caption: str, as_json: bool) -> None:
    """Add a picture to the journal, or to a page: PNG, JPEG, WebP or GIF, up to 10 MB."""
    reply = attach(Library().locate(campaign), Path(picture), page, caption)
    say_reply(reply, as_json)
