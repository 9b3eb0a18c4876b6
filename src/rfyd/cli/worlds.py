"""`rfyd worlds`."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from rfyd.campaign.file.errors import taken
from rfyd.campaign.library.folder import Library
from rfyd.cli.asking import deciding
from rfyd.cli.output import json_option, say_reply
from rfyd.files import expanded, home, write_whole
from rfyd.names import listing, plural
from rfyd.world_files import MAX_BYTES, add_world, remove_world, world_file, world_from_campaign
from rfyd.world_files.adding import GENERATOR_HEADINGS
from rfyd.worlds.headings import HOUSE_RULES
from rfyd.worlds.shelf import WorldShelf
from rfyd.worlds.world import World

_name_argument = click.argument("words", metavar="NAME", nargs=-1, required=True)
_existing_option = click.option(
    "--existing",
    type=click.Choice(["replace", "both"]),
    help="What to do where another world has its name. Left out, a terminal asks, and a script keeps both.",
)


@click.group("worlds")
def worlds_command() -> None:
    """Keep worlds to play in, and hand them on."""


@worlds_command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the ready worlds and your own."""
    shelf = WorldShelf(home())
    worlds = [_as_json(world) | {"ready": shelf.is_ready(world.name)} for world in shelf.all()]
    lines = (f"{each['name']}{'' if each['ready'] else ' (yours)'}: {_counted(each)}" for each in worlds)
    say_reply({"ok": True, "worlds": worlds, "text": "\n".join(lines)}, as_json)


@worlds_command.command("show")
@_name_argument
@json_option
def show(words: tuple[str, ...], as_json: bool) -> None:
    """Show what a world holds. Its adventures are only named."""
    world = WorldShelf(home()).find(" ".join(words))
    held = _as_json(world)
    parts = {
        "Genre": [held["genre"]],
        "Tables": [f"{table['name']} ({table['rows']:,})" for table in held["tables"]],
        **{kind.title(): held[kind] for kind in ("pages", "monsters", "adventures")},
        "Licence": [held["licence"]],
    }
    lines = [world.name, world.about, *(f"{label}: {', '.join(each)}" for label, each in parts.items() if any(each))]
    lines += [f"{HOUSE_RULES}:\n{held['house_rules']}"] if held["house_rules"] else []
    say_reply({"ok": True, "world": held, "text": "\n".join(filter(None, lines))}, as_json)


@worlds_command.command("add")
@click.argument("file")
@_existing_option
@json_option
def add(file: str, existing: str | None, as_json: bool) -> None:
    """Check the world in FILE, a Markdown file or a zip, and keep it. - is standard input."""
    with click.open_file(file if file == "-" else expanded(file), "rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    _say_kept(deciding(partial(add_world, home(), "" if file == "-" else file, data), existing, as_json), as_json)


@worlds_command.command("make")
@_name_argument
@click.option("--from", "campaign", metavar="CAMPAIGN", required=True, help="The campaign to make it from.")
@click.option("--page", "pages", metavar="PAGE", multiple=True, help="A page to take along. May be repeated.")
@click.option("--all-pages", is_flag=True, help="Take every page, except those of characters and threads.")
@_existing_option
@json_option
def make(
    words: tuple[str, ...], campaign: str, pages: tuple[str, ...], all_pages: bool, existing: str | None, as_json: bool
) -> None:
    """Make a world from a campaign's tables, house rules and chosen pages. None of its journal goes along."""
    ledger = Library().locate(campaign)
    with ledger.view() as view:
        ids = [view.notebook.find(page).id for page in pages]
        ids += [title.id for title in view.notebook.titles()] if all_pages else []
    _say_kept(deciding(partial(world_from_campaign, ledger, " ".join(words), ids), existing, as_json), as_json)


@worlds_command.command("export")
@_name_argument
@click.option("--output", "-o", type=Path, metavar="FILE", help="Left out, a new file here that is named after it.")
@json_option
def export(words: tuple[str, ...], output: Path | None, as_json: bool) -> None:
    """Save a world as a Markdown file, or as a zip if it has pictures."""
    name, data = world_file(home(), " ".join(words), output.suffix.lower() if output else "")
    path = expanded(output or os.fsdecode(name.encode()))
    if not output and path.exists():
        raise taken(path)
    write_whole(path, data)
    say_reply({"ok": True, "path": str(path), "text": f"Saved {path}"}, as_json)


@worlds_command.command("remove")
@_name_argument
@json_option
def remove(words: tuple[str, ...], as_json: bool) -> None:
    """Remove one of your worlds, by its whole name. Campaigns keep their own copies of it."""
    world = remove_world(home(), " ".join(words))
    say_reply({"ok": True, "world": _as_json(world), "text": f"Removed {world.name}."}, as_json)


def _as_json(world: World) -> dict[str, Any]:
    genre = world.table("Genre")
    return {
        "name": world.name,
        "about": world.about,
        "genre": genre.rows[0].text if genre else "",
        "licence": world.facts.get("licence") or world.facts.get("license", ""),
        "tables": [{"name": table.name, "rows": len(table.rows)} for table in world.tables()],
        **{f"{kind.lower()}s": list(world.parts(kind)) for kind in ("Page", "Monster", "Adventure")},
        "house_rules": world.bodies.get(HOUSE_RULES, "").strip(),
    }


def _counted(held: dict[str, Any]) -> str:
    kinds = [kind for kind in ("table", "page", "monster", "adventure") if held[f"{kind}s"]]
    return listing([plural(len(held[f"{kind}s"]), kind) for kind in kinds or ["table"]])


def _say_kept(world: World, as_json: bool) -> None:
    """It names the tables that no generator reads, since a mistyped heading would otherwise pass unseen."""
    held = _as_json(world)
    others = [table.name for table in world.tables() if table.name not in GENERATOR_HEADINGS]
    lines = [
        f"Kept {world.name}, with {_counted(held)}.",
        *([f"Ordinary tables: {', '.join(others)}"] if others else []),
    ]
    say_reply({"ok": True, "world": held, "text": "\n".join(lines)}, as_json)
