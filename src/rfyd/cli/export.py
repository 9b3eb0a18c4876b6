"""`rfyd export`."""

import json
import re
import sys
from collections.abc import Iterable, Iterator

import click

from rfyd.campaign.library.folder import Library
from rfyd.cli.output import json_option, say, say_json
from rfyd.errors import NotUnderstood
from rfyd.export import covers, formats, html_files
from rfyd.files import expanded
from rfyd.scratch import spooled
from rfyd.wording.detail import DETAILS, chosen_detail


@click.command("export")
@click.argument("campaign", required=False)
@click.option(
    "--format",
    "-f",
    "format_",
    type=click.Choice(list(formats.FORMATS), case_sensitive=False),
    help="html is the book. The default follows the file's ending, or else is markdown.",
)
@click.option("--output", "-o", metavar="FILE", help="Write this file, and not to standard output.")
@click.option(
    "--detail",
    type=click.Choice(list(DETAILS), case_sensitive=False),
    help="story is prose alone; play, the default, adds answers and outcomes; all adds every die and note.",
)
@click.option("--story-only", is_flag=True, help="The same as --detail story.")
@click.option("--scenes", default="", metavar="RANGE", help="Only these scenes: 3, 2-5, 4-, last, adventure or part 2.")
@click.option("--who", default="", metavar="NAME", help="Whose sheet. The default is every hero in play.")
@click.option("--blank", is_flag=True, help="A blank sheet, which needs no campaign.")
@click.option("--cover", default="", metavar="PICTURE", help="For the book: a file, or a picture's page or caption.")
@json_option
def export_command(
    campaign: str | None,
    format_: str | None,
    output: str | None,
    detail: str | None,
    story_only: bool,
    scenes: str,
    who: str,
    blank: bool,
    cover: str,
    as_json: bool,
) -> None:
    """Take a campaign out: as Markdown, a book, a forum post, Lonelog, an Obsidian vault, JSON or a sheet."""
    path = None if output in (None, "-") else expanded(output or "")
    format_ = format_ or ("sheet" if who or blank else formats.format_of(path))
    if campaign is not None:
        ledger = Library().locate(campaign)
        level = chosen_detail(detail or "", story_only)
        content = formats.pieces(
            ledger, format_, detail=level, scenes=scenes, who=who, blank=blank, cover=covers.named(cover)
        )
    elif blank and format_ == "sheet":
        content = iter([html_files.blank_sheet().encode()])
    else:
        raise NotUnderstood("Say which campaign to export. `rfyd list` shows the library.")
    if path or format_ == "vault":
        formats.save(content, formats.vault_path(path))
        say_json({"ok": True, "format": format_, "path": str(path)}) if as_json else say(f"Wrote {path}")
    else:
        texts = _for_standard_output(map(bytes.decode, content), format_, as_json)
        # Bytes, so that no platform changes the line ends.
        sys.stdout.buffer.writelines(spooled(map(str.encode, texts)))
        sys.stdout.buffer.flush()


def _for_standard_output(texts: Iterable[str], format_: str, as_json: bool) -> Iterator[str]:
    if format_ == "json":  # PowerShell before 7.4 decodes what passes through >, and would spoil the checksum
        yield from (re.sub(r"[^\x00-\x7e]+", lambda found: json.dumps(found[0])[1:-1], text) for text in texts)
    elif as_json:
        yield json.dumps({"ok": True, "format": format_, "text": ""}).removesuffix('"}')
        yield from (json.dumps(text)[1:-1] for text in texts)
        yield '"}\n'
    else:
        yield from texts
