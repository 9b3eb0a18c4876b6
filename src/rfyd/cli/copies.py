"""`rfyd merge`, `rfyd sync` and `rfyd erase`, which all rewrite a campaign's log."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from rfyd.campaign.copies import erasing
from rfyd.campaign.copies.merging import merge
from rfyd.campaign.library.folder import Library, NoCampaign
from rfyd.campaign.library.restoring import read_archive
from rfyd.cli.asking import can_ask
from rfyd.cli.output import json_option, say, say_reply
from rfyd.errors import NotAllowed
from rfyd.syncing import local
from rfyd.syncing.places import PlaceFailed, address_in
from rfyd.syncing.settings import LIBRARY, Settings

T = TypeVar("T")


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


@click.command("sync")
@click.argument("campaign", required=False)
@click.option("--with", "place", metavar="PLACE", help="A folder, or a WebDAV address as https://USER@HOST/PATH.")
@click.option("--stop", is_flag=True, help="Forget the place. Nothing is removed from it.")
@json_option
def sync_command(campaign: str | None, place: str | None, stop: bool, as_json: bool) -> None:
    """Exchange play with a place, and remember it: for one campaign, or else for the whole library."""
    library, remark = Library(quick_check=True), ""
    home = library.home
    try:
        only = None if campaign is None else library.locate(campaign)
    except NoCampaign:
        if place is None or stop:
            raise
        synced, remark = _with_password(
            lambda password: local.join(home, place, campaign or "", password=password), place, as_json
        )
    else:
        if stop:
            was_set = (only.id if only else LIBRARY) in Settings(home).places()
            local.stop(home, only)
            rest = (
                " It still keeps in step through the library's place."
                if only and Settings(home).places_of(only)
                else ""
            )
            say_reply(
                {"ok": True, "text": ("That place is forgotten." if was_set else "No place was set.") + rest}, as_json
            )
            return
        if place is not None:
            remark = _with_password(lambda password: local.choose(home, place, only, password=password), place, as_json)
        synced = local.sync(home, only)
    reply = synced.as_json()
    if synced.status.needs_password:
        remark = "Give the place again with --with, to be asked for its password."
    reply["text"] = "\n".join(filter(None, [reply["text"], remark]))
    say_reply(reply if reply["ok"] else reply | {"error": reply["cause"], "kind": "storage"}, as_json)
    sys.exit(0 if reply["ok"] else 1)


def _with_password(use: Callable[[str], T], place: str, as_json: bool) -> T:
    """A terminal asks for it, if the one that is known does not serve."""
    try:
        return use("")
    except PlaceFailed as failure:
        if not (failure.needs_password and (user := address_in(place)[0].user) and can_ask(as_json)):
            raise
    return use(click.prompt(f"Password for {user}", hide_input=True, err=True))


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
