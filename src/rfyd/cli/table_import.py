"""`rfyd tables preview` and `rfyd tables import`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec import to_builtins

from rfyd.cli.asking import can_ask, choose, deciding
from rfyd.cli.editor import edit_markdown
from rfyd.cli.output import json_option, say, say_json
from rfyd.cli.table_output import keeping_refused_text, say_source, say_table, table_json
from rfyd.errors import NotAllowed
from rfyd.files import home
from rfyd.importing.options import OPTIONS
from rfyd.names import plural, some_of
from rfyd.tables import own_format
from rfyd.tables.model import MAX_BYTES, Table
from rfyd.tables.shelf import Shelf

if TYPE_CHECKING:
    from rfyd.importing import FoundTable, Preview, Progress

LONG_WORK = 200_000  # bytes; a smaller file is read before a bar could be seen
DOUBTFUL = {"skip": "Leave them out", "keep": "Keep them as they were read"}


def _reading_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        metavar = "|".join(option.values) or "TEXT"
        many = option.name == "point"
        command = click.option(f"--{option.name}", metavar=metavar, multiple=many, help=option.description)(command)
    return click.argument("file", type=click.Path(allow_dash=True, readable=False), default="-")(command)


@click.command("preview")
@_reading_options
@click.option("--all", "every_row", is_flag=True, help="Show every row of a long table, and all that was left out.")
@click.option(
    "--lines", "with_source", is_flag=True, help="Show the file's lines and cells, with what was used marked."
)
@json_option
def preview(file: str, every_row: bool, with_source: bool, as_json: bool, **options: Any) -> None:
    """Show how a file, a folder or standard input (-) would be read. Nothing is stored."""
    from rfyd.importing import NoTables
    from rfyd.importing.shelving import what_would_go

    try:
        read = _read(file, options)
    except NoTables as refusal:
        if with_source and refusal.preview and not as_json:
            say_source(refusal.preview.source)
        raise
    replaces = what_would_go(Shelf(home()), read.tables)
    if as_json:
        tables = [table_json(table) for table in read.tables]
        say_json({"ok": True, **_remarks(read), "replaces": replaces, "tables": tables})
        return
    if with_source:
        say_source(read.source)
    for table in read.tables:
        say_table(table, table.local_key, every_row)
        say("")
    if every_row:
        strays = set(read.strays)
        say("\n".join(f"Not needed: {each}" for each in read.left_out if each not in strays))
    _say_notices(read)
    _say_doubts(read)
    doubtful = sum(not each.ticked for each in read.found)
    count = plural(len(read.tables), "table") + (f", {doubtful:,} of them doubtful" if doubtful else "")
    if read.source and not with_source and (read.left_out or doubtful):
        say("--lines shows what was used of the file, and --point says what a part of it is.")
    say(f"{replaces} {count}. Nothing is stored until you run rfyd tables import.".lstrip())


@click.command("import")
@_reading_options
@click.option(
    "--doubtful",
    type=click.Choice(list(DOUBTFUL)),
    help="What to do with tables that may be misread. Left out, a terminal asks, and a script skips them.",
)
@click.option(
    "--existing",
    type=click.Choice(["both", "replace"]),
    help="What to do where a table of yours would change. Left out, a terminal asks, and a script keeps both.",
)
@click.option("--edit", is_flag=True, help="Rename, split or correct the tables in your editor first.")
@json_option
def import_(file: str, doubtful: str | None, existing: str | None, edit: bool, as_json: bool, **options: Any) -> None:
    """Store the tables of a file, a folder or standard input (-). It replaces none unless you say so."""
    from rfyd.importing.shelving import shelve

    read = _read(file, options)
    doubted = [each.table for each in read.found if not each.ticked]
    if not as_json:
        _say_notices(read)
        _say_doubts(read)
    if doubted and not doubtful and not edit and can_ask(as_json):
        doubtful = choose(f"{plural(len(doubted), 'table')} may be misread.", DOUBTFUL)
    skipped = [] if doubtful == "keep" or (edit and not doubtful) else doubted
    tables = [each.table for each in read.found if each.ticked or not skipped]
    if not tables:
        why = next(doubt.message for each in read.found for doubt in each.doubts)
        raise NotAllowed(f"Every table here is doubtful, so none was stored. {why} Add --doubtful keep, or --edit.")
    chosen = _edited(tables) if edit else tables
    added = deciding(lambda answer: shelve(Shelf(home()), chosen, answer, read.tables), existing, as_json)
    if as_json:
        stored = {"tables": list(map(table_json, added.tables)), "skipped": [table.key for table in skipped]}
        say_json({"ok": True, **_remarks(read), **to_builtins(added), **stored})
        return
    say("\n".join(f"{table.key}  ({table.die}, {plural(len(table.rows), 'row')})" for table in added.tables))
    if skipped:
        say(f"Left out as doubtful: {some_of([table.name for table in skipped], 10)}. --doubtful keep stores such.")
    say("\n".join(added.report(most=len(added.removed) + len(added.kept))))
    if added.beside and not existing:
        say("--existing replace would have replaced those.")


def _edited(tables: list[Table]) -> list[Table]:
    from rfyd.importing.corrections import corrected_together

    text = edit_markdown(own_format.write_tables(tables))
    with keeping_refused_text(text, "import that file"):
        return corrected_together(tables, text)


def _remarks(read: "Preview") -> dict[str, object]:
    doubtful = [
        {"key": each.table.key, "reasons": [doubt.message for doubt in each.doubts if doubt.changes_roll]}
        for each in read.found
        if not each.ticked
    ]
    return {
        "warnings": read.warnings,
        "choices": to_builtins(read.choices),
        "doubtful": doubtful,
        "left_out": read.left_out,
    }


def _say_notices(read: "Preview") -> None:
    for choice in read.choices:
        say(f"Choice: {choice.message} Otherwise, use {_flags(choice.option, choice.others)}.")
    for warning in (*read.notices, *read.strays):
        say(f"Warning: {warning}")


def _say_doubts(read: "Preview") -> None:
    """Those that change a roll come last, which in a terminal is where the eye rests."""
    for each in sorted((each for each in read.found if each.doubts), key=lambda each: not each.ticked):
        say("\n  ".join([f"{'Check' if each.ticked else 'Doubtful'}: {each.table.key}", *_reasons(each)]))


def _reasons(found: "FoundTable") -> Iterator[str]:
    for doubt in found.doubts:
        yield doubt.message + (f" Otherwise, use {_flags(doubt.option, doubt.others)}." if doubt.option else "")


def _flags(option: str, values: tuple[str, ...]) -> str:
    return " or ".join(f"--{option} {value}" for value in values) or f"--{option}"


def _read(file: str, given: dict[str, Any]) -> "Preview":
    from rfyd.importing import read_tables
    from rfyd.importing.paths import read_file, read_folder

    given = given | {"point": "\n".join(given["point"]) or None}
    options = {name.replace("_", "-"): value for name, value in given.items() if value is not None}
    path = Path(file)
    if file == "-":
        if sys.stdin.isatty():
            say(f"Paste the table, then press {'Ctrl-Z and Enter' if sys.platform == 'win32' else 'Ctrl-D'}.", err=True)
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
        with _progress(len(data) > LONG_WORK):
            return read_tables(data, "", options)
    with _progress(path.is_dir() or (path.is_file() and path.stat().st_size > LONG_WORK)) as progress:
        if path.is_dir():
            return read_folder(path, options, progress)
        return read_file(path, options)


@contextmanager
def _progress(long: bool) -> Iterator["Progress | None"]:
    """A bar on the terminal, which counts files, or pulses for a single one."""
    if not long or not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar
    from rich.progress import TimeElapsedColumn

    columns = [*Bar.get_default_columns()[:-1], TimeElapsedColumn()]
    with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
