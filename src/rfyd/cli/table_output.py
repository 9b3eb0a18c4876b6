"""How `rfyd tables` prints a table, and keeps one that it could not store."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec import to_builtins

from rfyd.cli.output import say
from rfyd.errors import NotUnderstood, Refusal
from rfyd.files import home, make_folder, write_whole
from rfyd.names import one_line, plural, shorten
from rfyd.tables.model import Table

if TYPE_CHECKING:
    from rfyd.importing.source import Source

PREVIEW_ROWS = 8


def table_json(table: Table) -> dict[str, object]:
    shown = ("key", "name", "die", "collection", "source", "licence", "favourite", "starter", "rows")
    return {field: to_builtins(getattr(table, field)) for field in shown}


def say_table(table: Table, title: str, every_row: bool) -> None:
    width = max(len(row.span) for row in table.rows)
    indent = "\n" + " " * (width + 4)
    cut = not every_row and len(table.rows) > PREVIEW_ROWS + 2
    rows = (*table.rows[: PREVIEW_ROWS - 2], *table.rows[-2:]) if cut else table.rows
    lines = [f"  {row.span or '–':>{width}}  " + row.text.replace("\n", indent) for row in rows]
    if cut:
        lines.insert(-2, f"  {'…':>{width}}  {len(table.rows) - PREVIEW_ROWS:,} more rows (--all shows them)")
    say("\n".join([f"{title}  ({table.die}, {plural(len(table.rows), 'row')})", *lines]))


@contextmanager
def keeping_refused_text(text: str, next_step: str) -> Iterator[None]:
    """Text from an editor is nowhere else, so a refusal saves it to a file."""
    try:
        yield
    except Refusal as refusal:
        if not text.strip():
            raise
        make_folder(home())
        write_whole(kept := home() / "unsaved table.md", text, private=True)
        raise NotUnderstood(f"{refusal} Your text is in {kept}: mend it, and {next_step}.") from refusal


def say_source(source: "Source | None") -> None:
    """Each line with its number, after + if it was used and ~ if a part was. Cells carry their column's letter."""
    from rfyd.importing.source import letters_of

    for sheet, lines in source.sheets.items() if source else ():
        shown = [f"Sheet {sheet}"] if sheet else []
        for number, line in sorted(lines.items()):
            cells = [(at, one_line(cell)) for at, cell in enumerate(line.cells) if cell.strip()]
            marks = {line.marks[at] for at, _ in cells}
            sign = "+" if marks == {"used"} else " " if marks == {"unused"} else "~"
            text = "  ".join(f"{letters_of(at)}: {cell}" if len(line.cells) > 1 else cell for at, cell in cells)
            shown.append(f"{sign} {number:>4}  {f'{line.leaf.path}: ' if line.leaf else ''}{shorten(text, 200)}")
        say("\n".join([*shown, ""]))
