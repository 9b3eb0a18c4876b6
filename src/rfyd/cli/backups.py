"""`rfyd backup` and `rfyd restore`."""

import sys
from datetime import datetime
from pathlib import Path

import click

from rfyd.campaign.file.backups import backups_in
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library, NoCampaign
from rfyd.campaign.library.library_backup import back_up_library, is_library_backup, restore_library
from rfyd.campaign.library.restoring import read_archive, restore_archive, salvage
from rfyd.cli.output import json_option, say, say_json, say_reply
from rfyd.errors import NotUnderstood, StorageError
from rfyd.files import expanded
from rfyd.names import fold


@click.command("backup")
@click.argument("campaign", required=False)
@click.option("--output", "-o", type=Path, metavar="FILE", help="Put the backup here, where it is never cleared away.")
@click.option("--library", "whole", is_flag=True, help="Back up all campaigns, tables, monsters and worlds, as a zip.")
@click.option("--list", "listing", is_flag=True, help="List the backups, newest first, and make none.")
@json_option
def backup_command(campaign: str | None, output: Path | None, whole: bool, listing: bool, as_json: bool) -> None:
    """Back up a campaign or the whole library. It is safe during play, and a campaign's last ten are kept."""
    library = Library()
    if listing:
        if output or whole:
            raise NotUnderstood("--list makes no backup, so it takes no --output or --library.")
        _list(library, campaign, as_json)
    elif whole:
        if campaign is not None:
            raise NotUnderstood("--library backs up every campaign, so name none.")
        path = expanded(output or f"rfyd-library-{datetime.now():%Y-%m-%d-%H%M%S}.zip")
        summary = back_up_library(library, path)
        reply = summary.as_json(f"Backed up {summary.counted} to {path}") | {"path": str(path)}
        if summary.left_out:
            say_reply(reply | StorageError(" ".join(summary.left_out)).as_json() | {"text": reply["text"]}, as_json)
            sys.exit(1)
        say_reply(reply, as_json)
    elif campaign is None:
        raise NotUnderstood("Say which campaign to back up, or --library for all. `rfyd list` shows the library.")
    else:
        ledger = library.locate(campaign)
        path = ledger.backups.back_up(output)
        say_json({"ok": True, "name": ledger.name, "path": str(path)}) if as_json else say(f"Backed up to {path}")


def _list(library: Library, campaign: str | None, as_json: bool) -> None:
    found = [
        {"name": name, "made": each.made.isoformat(timespec="seconds"), "reason": each.reason, "path": str(each.path)}
        for name, folder in _backup_folders(library, campaign)
        for each in backups_in(folder)
    ]
    if as_json:
        say_json({"ok": True, "backups": found})
        return
    for each in found:
        say(f"{each['name']}, {each['made'][:16].replace('T', ' ')}, {each['reason']}: {each['path']}")
    say("Restore one as a copy: rfyd restore FILE" if found else "No backups yet. Make one: rfyd backup CAMPAIGN")


def _backup_folders(library: Library, campaign: str | None) -> list[tuple[str, Path]]:
    """A campaign whose file is gone, or lies outside the library, has backups too."""
    if campaign is None:
        own = [(ledger.name, ledger.backups.folder) for ledger in (*library.ledgers(), *library.lost())]
        elsewhere = sorted((library.home / "backups" / ".elsewhere").glob("*"))
        return own + [(folder.name.rpartition("-")[0], folder) for folder in elsewhere]
    try:
        ledgers = [library.locate(campaign)]
    except NoCampaign:
        if not (ledgers := [ledger for ledger in library.lost() if fold(ledger.name) == fold(campaign)]):
            raise
    return [(ledger.name, ledger.backups.folder) for ledger in ledgers]


@click.command("restore")
@click.argument("file", type=Path, required=False)
@click.option("--name", default="", metavar="CAMPAIGN", help="The new campaign's name, or a path that ends in .rfyd.")
@click.option("--salvage", "damaged", is_flag=True, help="Copy everything that is sound out of a damaged file.")
@click.option("--example", is_flag=True, help="Open a fresh copy of the example campaign, in place of a file.")
@json_option
def restore_command(file: Path | None, name: str, damaged: bool, example: bool, as_json: bool) -> None:
    """Make a new campaign from a JSON export or a backup, or restore a library's backup. It never overwrites."""
    if example == (file is not None):
        raise NotUnderstood("Give either a file to restore, or --example.")
    library = Library()
    if file is None:
        from rfyd.export.example import open_example

        _made(open_example(library, name, paths=True), name, as_json)
    elif is_library_backup(expanded(file)):
        if name or damaged:
            raise NotUnderstood(f"{file} holds a whole library, so it takes no --name or --salvage.")
        summary = restore_library(expanded(file), library, str(file))
        say_reply(summary.as_json(f"Restored {summary.counted}."), as_json)
    elif damaged:
        saved = salvage(file, library, name, paths=True)
        _made(saved.ledger, name, as_json, saved.line, missing=saved.missing)
    else:
        archive = read_archive(file, library.home)
        originals = library.copies_of(archive.meta)
        ledger = restore_archive(archive, library, name, paths=True)
        if originals:
            here = originals[0].name
            offer = f'It is a copy of “{here}”. To bring its play into that one instead: rfyd merge "{here}" "{file}"'
            _made(ledger, name, as_json, offer, copy_of=here)
        else:
            _made(ledger, name, as_json)


def _made(ledger: Ledger, typed: str, as_json: bool, remark: str = "", **keys: object) -> None:
    if as_json:
        say_json({"ok": True, "name": ledger.name, "path": str(ledger.path), **keys})
    else:
        say(f'Made {ledger.path}\nPlay it: rfyd play "{typed or ledger.name}"\n{remark}'.rstrip())
