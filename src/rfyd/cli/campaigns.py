"""`rfyd new`, `rfyd list` and `rfyd show`."""

import click

from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.stray_copies import SYNC_ADVICE, strays
from rfyd.campaign.state_json import state_json, summary_json
from rfyd.cli.output import json_option, say, say_json
from rfyd.rules.awaiting import awaiting
from rfyd.wording.recap import summary_line
from rfyd.wording.sheet import overview


@click.command("new")
@click.argument("campaign")
@click.option("--seed", type=int, help="The same seed and the same lines give the same story.")
@json_option
def new_command(campaign: str, seed: int | None, as_json: bool) -> None:
    """Make a campaign. It never overwrites one."""
    ledger = Library().locate(campaign, new=True)
    ledger.create(seed)
    if as_json:
        say_json({"ok": True, "name": ledger.name, "path": str(ledger.path)})
    else:
        say(f'Made {ledger.path}\nPlay it: rfyd play "{campaign}"')


@click.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List the campaigns in your library."""
    library = Library()
    campaigns = [summary_json(ledger) for ledger in library.ledgers()]
    if as_json:
        say_json({"ok": True, "campaigns": campaigns})
        return
    say("\n".join(map(summary_line, campaigns)) or "The library is empty. Make a campaign: rfyd new NAME")
    for stray in (found := strays(library)):
        if stray.has_news:
            say(f'{stray.line} Bring it in: rfyd merge "{stray.campaign.name}" "{stray.path}"')
    if found:
        say(f"{SYNC_ADVICE} Then: rfyd sync --with FOLDER")
    for ledger in library.lost():
        say(f"The file of “{ledger.name}” is gone.{ledger.backups.advice()}")


@click.command("show")
@click.argument("campaign")
@json_option
def show_command(campaign: str, as_json: bool) -> None:
    """Show where a campaign stands."""
    ledger = Library().locate(campaign)
    with ledger.view() as view:
        state, known, people = view.state, state_json(ledger.name, view), view.notebook.all("person")
    if as_json:
        say_json(known)
    else:
        say("\n\n".join([ledger.name, *overview(state, people), awaiting(state).text]))
    if notice := ledger.notice:
        say(notice, err=True)
