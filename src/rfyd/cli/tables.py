"""`rfyd tables`."""

from functools import partial
from typing import Any

import click
from msgspec import to_builtins

from rfyd.cli.asking import can_ask, deciding
from rfyd.cli.editor import edit_markdown
from rfyd.cli.output import json_option, say, say_json
from rfyd.cli.table_import import import_, preview
from rfyd.cli.table_output import keeping_refused_text, say_table, table_json
from rfyd.decoding import decode
from rfyd.dice import Dice, split_faces
from rfyd.errors import NotUnderstood
from rfyd.files import home
from rfyd.names import plural, shorten
from rfyd.tables import own_format
from rfyd.tables.lookup import original_of
from rfyd.tables.model import MAX_BYTES, Row, Table
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf

NEW_TABLE = Table("New table", "1d6", (Row(1, 3, "One result"), Row(4, 6, "Another")), collection="My tables")
LISTED = ("key", "name", "die", "collection", "row_count", "favourite", "starter", "edited_starter")

name_argument = click.argument("words", metavar="NAME", nargs=-1, required=True)


@click.group("tables")
def tables_command() -> None:
    """Import, find, roll and edit random tables."""


tables_command.add_command(preview)
tables_command.add_command(import_)


@tables_command.command("list")
@click.argument("words", metavar="[SEARCH]", nargs=-1)
@json_option
def list_(words: tuple[str, ...], as_json: bool) -> None:
    """List the tables, or those with these words in their name or rows. Favourites come first, with a star."""
    found = Shelf(home()).search(" ".join(words))
    if as_json:
        say_json({"ok": True, "tables": [{key: getattr(each, key) for key in LISTED} for each in found]})
        return
    width = min(max((len(each.key) for each in found), default=0), 60)
    lines = [
        f"{'*' if each.favourite else ' '} {each.key:{width}}  {each.die:6} {plural(each.row_count, 'row'):>9}"
        + ("  starter" if each.starter else "  starter, edited" if each.edited_starter else "")
        for each in found
    ]
    say("\n".join(lines) or f"No table holds “{shorten(' '.join(words))}”.")


@tables_command.command("show")
@name_argument
@click.option("--markdown", is_flag=True, help="Print it in rfyd's own format, to save or share.")
@json_option
def show(words: tuple[str, ...], markdown: bool, as_json: bool) -> None:
    """Show a table, by its name or its key."""
    table = Shelf(home()).find(" ".join(words))
    if as_json:
        say_json({"ok": True, **table_json(table)})
    elif markdown:
        say(own_format.write([table]).rstrip())
    else:
        say_table(table, table.key, every_row=True)
        for label, fact in (("Source", table.source), ("Licence", table.licence)):
            if fact:
                say(f"{label}: {fact}")


@tables_command.command("roll")
@name_argument
@click.option("--dice", "faces", metavar="FACES", help="The faces of real dice: the table's, then its result's.")
@click.option("--seed", type=int, help="The same seed gives the same roll.")
@json_option
def roll(words: tuple[str, ...], faces: str | None, seed: int | None, as_json: bool) -> None:
    """Roll on a table."""
    shelf, dice = Shelf(home()), Dice(seed, None if faces is None else split_faces(faces))
    rolled = roll_table(shelf.find(" ".join(words)), dice, shelf)
    dice.finish()
    if as_json:
        say_json({"ok": True, **to_builtins(rolled)})
    else:
        say("\n".join([f"{rolled.table} ({rolled.die} = {rolled.total}): {rolled.text}", *rolled.notes]))


@tables_command.command("remove")
@name_argument
@click.option("--collection", "whole", is_flag=True, help="NAME is a collection: remove all of its tables.")
@json_option
def remove(words: tuple[str, ...], whole: bool, as_json: bool) -> None:
    """Remove one of your tables, or restore a starter table that you edited. Stories keep what was rolled on it."""
    from rfyd.campaign.library.folder import Library
    from rfyd.campaign.library.table_dependents import what_would_break

    shelf, name = Shelf(home()), " ".join(words)
    tables = shelf.own_collection(name) if whole else [shelf.own(name)]
    breaks = what_would_break(Library(), tables)
    if breaks and can_ask(as_json):
        say(" ".join(["If you remove this:", *breaks]), err=True)
        click.confirm("Remove it?", abort=True, err=True)
    shelf.remove(*tables)
    if as_json:
        say_json({"ok": True, "removed": [table.key for table in tables], "warnings": breaks})
        return
    for table in tables:
        say(f"Removed {table.key}." + (" The original is back." if original_of(table) else ""))
    for each in breaks:
        say(f"Warning: {each}")


@tables_command.command("favourite")
@name_argument
@click.option("--off", is_flag=True, help="Take the mark away.")
@json_option
def favourite(words: tuple[str, ...], off: bool, as_json: bool) -> None:
    """Mark a table as a favourite, so that it is listed first."""
    table = Shelf(home()).set_favourite(" ".join(words), not off)
    if as_json:
        say_json({"ok": True, "key": table.key, "favourite": table.favourite})
    else:
        say(f"{table.key} is {'no longer ' if off else ''}a favourite.")


@tables_command.command("edit")
@click.argument("words", metavar="[NAME]", nargs=-1)
@click.option("--from", "file", type=click.File("rb"), help="Take the new text from this file (or -), not an editor.")
@json_option
def edit(words: tuple[str, ...], file: Any, as_json: bool) -> None:
    """Edit a table as Markdown in your editor. With no name, write a new one."""
    shelf = Shelf(home())
    old = shelf.find(" ".join(words)) if words else None
    if file:
        text = decode(file.read(MAX_BYTES + 1))
    else:
        before = own_format.write([old or NEW_TABLE])
        text = edit_markdown(before)
        if text == before:
            raise NotUnderstood("The text is as it was, so nothing was stored.")
    save = partial(shelf.save_markdown, text, old.key if old else None, old.version if old else "")
    with keeping_refused_text("" if file else text, "give it to --from"):
        table = deciding(save, None, as_json)
    from rfyd.importing.corrections import warnings_about

    warnings = warnings_about(table, shelf)
    if as_json:
        say_json({"ok": True, **table_json(table), "warnings": warnings})
    else:
        say("\n".join([*(f"Warning: {warning}" for warning in warnings), f"Saved {table.key}."]))
