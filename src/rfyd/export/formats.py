"""The formats that a campaign can be taken out in."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rfyd.campaign.copies import json_archive
from rfyd.campaign.copies.self_contained import hold_tables
from rfyd.campaign.file import backups
from rfyd.campaign.file.store import is_database
from rfyd.campaign.ledger import Ledger, View
from rfyd.campaign.library import file_names
from rfyd.engine import Event
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.export import covers, forum, html_files, lonelog, manuscript, markdown, vault
from rfyd.files import expanded, write_whole
from rfyd.names import listing, pick, printable
from rfyd.odds import playtest, playtest_csv
from rfyd.wording import your_rules
from rfyd.wording.detail import Detail, chosen_detail


class Format(NamedTuple):
    label: str
    about: str
    suffix: str
    media_type: str


FORMATS = {
    "markdown": Format("Markdown", "The story and its rolls, for Obsidian or GitHub.", ".md", "text/markdown"),
    "html": Format("Book", "One page to read in a browser, or to print as a PDF.", ".html", "text/html"),
    "lonelog": Format("Lonelog", "The solo community's plain-text notation.", ".lonelog.md", "text/markdown"),
    "vault": Format(
        "Vault", "A note for each scene and page, with the pictures, for Obsidian.", ".zip", "application/zip"
    ),
    "forum": Format("Markdown", "A post for a forum that takes Markdown.", ".forum.md", "text/markdown"),
    "bbcode": Format("BBCode", "A post for a forum that takes BBCode.", ".bbcode", "text/plain"),
    "json": Format("JSON", "The whole campaign with its history. It can be restored.", ".json", "application/json"),
    "copy": Format("Copy", "To play on elsewhere, without what was taken back.", ".copy.json", "application/json"),
    "sheet": Format("Character sheet", "One page to print, filled in or blank.", ".sheet.html", "text/html"),
    "rules": Format("Your rules", "The conflict procedure and the house rules.", ".rules.txt", "text/plain"),
    "playtest": Format("Playtest record", "Each conflict beside its odds.", ".playtest.txt", "text/plain"),
    "csv": Format("Playtest CSV", "The playtest record, for a spreadsheet.", ".csv", "text/csv"),
}
_STORIES = {
    "markdown": markdown.write,
    "html": html_files.book,
    "lonelog": lonelog.write,
    "forum": forum.markdown,
    "bbcode": forum.bbcode,
}


def export(
    ledger: Ledger,
    format: str,
    *,
    to: Path | None = None,
    detail: str = "",
    story_only: bool = False,
    scenes: str = "",
    who: str = "",
    blank: bool = False,
    cover: covers.Cover | None = None,
) -> str:
    """The export's text, which is also saved `to` a file. A vault is a zip, so it needs a file and has no text."""
    content = pieces(
        ledger, format, detail=chosen_detail(detail, story_only), scenes=scenes, who=who, blank=blank, cover=cover
    )
    if pick("format", format, FORMATS, whole=True) == "vault":
        save(content, vault_path(to))
        return ""
    whole = b"".join(content)
    if to is not None:
        save([whole], to)
    return whole.decode()


def vault_path(to: Path | None) -> Path:
    if to is None:
        raise NotUnderstood("A vault is a zip file. Say where to save it, as in: -o vault.zip")
    return to


def pieces(
    ledger: Ledger,
    format: str,
    *,
    detail: Detail,
    scenes: str,
    who: str,
    blank: bool,
    cover: covers.Cover | None = None,
) -> Iterator[bytes]:
    """The campaign at one revision, a little at a time. An option that the format has no use for is refused."""
    format, stories = pick("format", format, FORMATS, whole=True), [*_STORIES, "vault"]
    if format not in stories and (detail == "story" or scenes.strip()):
        raise NotUnderstood(f"Story only and a range of scenes are for {listing(stories)}, not for {format}.")
    if cover and format != "html":
        raise NotUnderstood(f"A cover is for the book, the format html, not for {format}.")
    if format != "sheet" and (who.strip() or blank):
        raise NotUnderstood(f"Choosing a character or a blank page is for the format sheet, not for {format}.")
    if format == "sheet":
        with ledger.view() as view:
            pages = [html_files.blank_sheet()] if blank else html_files.sheets(ledger.name, view, who.strip())
            yield from (printable(text).encode() for text in pages)
        return
    if format == "rules":
        yield printable(f"{your_rules.for_campaign(ledger.name, ledger.state())}\n").encode()
        return
    with manuscript.snapshot(ledger) as view:
        if format == "copy":
            hold_tables(ledger, view)
        if format in ("json", "copy"):
            yield from map(str.encode, json_archive.write(ledger.name, view, to_send=format == "copy"))
        elif format == "playtest":
            yield from (printable(f"{line}\n").encode() for line in playtest.record(ledger.name, _events(view)))
        elif format == "csv":
            yield from map(str.encode, playtest_csv.write(_events(view)))
        elif format == "vault":
            yield from vault.write(manuscript.read(ledger.name, view, scenes), detail)
        else:
            texts = _STORIES[format](manuscript.read(ledger.name, view, scenes, cover), detail)
            yield from (printable(text).encode() for text in texts)


def _events(view: View) -> Iterator[Event]:
    return (event for entry in view.journal.forwards() for event in entry.events)


def format_of(path: Path | None) -> str:
    """The format that a file's name asks for: Markdown, unless its ending says otherwise."""
    name = path.name.lower() if path else ""
    if name.endswith(".pdf"):
        raise NotUnderstood("For a PDF, export the book as an .html file, and print that from a browser.")
    fitting = (key for key, format in FORMATS.items() if name.endswith(format.suffix))
    return max(fitting, key=lambda key: len(FORMATS[key].suffix), default="markdown")


def save(content: Iterable[bytes], path: Path) -> None:
    """Write an export whole or not at all, in place of an older one but never of a campaign or a backup."""
    path = expanded(path)
    kept = (file_names.SUFFIX, f"{file_names.SUFFIX}-journal", backups.SUFFIX)
    if path.is_dir():
        raise NotAllowed(f"{path} is a folder. Give the name of a file in it.")
    if os.path.realpath(path).lower().endswith(kept) or is_database(path):
        raise NotAllowed(f"An export never takes the place of a campaign or a backup. Choose another name than {path}.")
    write_whole(path, content)
