"""`rfyd bestiary`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec
from msgspec.structs import replace

from rfyd.bestiary import Bestiary, BestiaryEntry
from rfyd.bestiary.entry import checked
from rfyd.cli.asking import can_ask, choose, deciding
from rfyd.cli.output import json_option, say, say_json
from rfyd.errors import Ambiguous, NotAllowed, NotUnderstood
from rfyd.files import home
from rfyd.names import pick, plural, some_of

if TYPE_CHECKING:
    from rfyd.importing.statblocks import Proposals

DOUBTFUL = {"skip": "Leave them out", "keep": "Keep them, with a Standard monster's figures for those missing"}

_SETTLE = "Give what is missing with --name, --hp or --damage, or add --doubtful keep."
_Command = Callable[..., None]
_name_argument = click.argument("words", metavar="NAME", nargs=-1, required=True)
_rename_option = click.option("--name", help="Another name for it.")


def _figure_options(command: _Command) -> _Command:
    for option in (
        json_option,
        click.option("--source", help="The book that it comes from."),
        click.option("--notes", help="Anything to remember about it."),
        click.option("--dc", type=int, help="Tests against it must roll above this: 10 is Normal, 15 Hard."),
        click.option("--damage", metavar="DICE", help="Dice or a number, such as 1d6."),
        click.option("--hp", metavar="DICE", help="Dice or a number, such as 2d10 or 12."),
    ):
        command = option(command)
    return command


def _reading_options(command: _Command) -> _Command:
    only = click.option("--only", metavar="NAME", multiple=True, help="Take only this monster. May be repeated.")
    return click.argument("file")(only(_rename_option(_figure_options(command))))


@click.group("bestiary")
def bestiary_command() -> None:
    """Keep monsters, your own or a source book's."""


@bestiary_command.command("preview")
@_reading_options
def preview(file: str, only: tuple[str, ...], as_json: bool, **corrections: Any) -> None:
    """Show the monsters proposed for the stat blocks in FILE, as import would read them. Nothing is kept."""
    found = _proposals(file, only, corrections)
    if as_json:
        say_json(_as_json(found))
        return
    _say_proposals(found)
    say(f"{plural(len(found.monsters), 'monster')} proposed. Nothing was kept: use import in place of preview.")


@bestiary_command.command("import")
@_reading_options
@click.option(
    "--existing",
    type=click.Choice(["replace", "both", "skip"]),
    help="What to do where a name is kept already. Left out, a terminal asks, and a script keeps both.",
)
@click.option(
    "--doubtful",
    type=click.Choice(list(DOUBTFUL)),
    help="What to do where a name, HP or damage was not found. Left out, a terminal asks, and a script skips them.",
)
def import_(
    file: str, only: tuple[str, ...], existing: str | None, doubtful: str | None, as_json: bool, **corrections: Any
) -> None:
    """Keep the monsters proposed for the stat blocks in FILE: a file, a folder, or - for standard input."""
    found = _proposals(file, only, corrections)
    doubted = [each for each in found.monsters if each.doubts]
    if not as_json:
        _say_proposals(found)
    if doubted and not doubtful and can_ask(as_json):
        doubtful = choose(f"Something is missing from {plural(len(doubted), 'monster')}.", DOUBTFUL)
    entries = [each.filled for each in found.monsters if doubtful == "keep" or not each.doubts]
    if not entries:
        why = f"{doubted[0].entry.name}: {' '.join(doubted[0].doubts)}"
        raise NotAllowed(f"Every monster here is doubtful, so none was kept. {why} {_SETTLE}")
    saved = deciding(partial(Bestiary(home()).save, entries), existing, as_json)
    if as_json:
        kept = [entry.name for entry in saved.entries]
        say_json(_as_json(found) | {"kept": kept, "replaced": saved.replaced, "skipped": saved.skipped})
        return
    if names := some_of([each.entry.name for each in doubted], 10) if doubted else "":
        filled = f"A Standard monster's HP 1d10 or damage 1d4 stands in for a missing figure: {names}."
        say(filled if doubtful == "keep" else f"Left out as doubtful: {names}. {_SETTLE}")
    say(saved.summary)


@bestiary_command.command("add")
@_name_argument
@_figure_options
def add(words: tuple[str, ...], as_json: bool, **figures: Any) -> None:
    """Keep a monster of your own. Figures left out are a Standard monster's: HP 1d10, damage 1d4, DC 10."""
    bestiary = Bestiary(home())
    entry = checked(replace(BestiaryEntry(" ".join(words), "1d10", "1d4", 10), **_given(figures)))
    if kept := bestiary.get(entry.name):
        raise NotAllowed(f"{kept.name} is in the bestiary already. Change it with rfyd bestiary edit.")
    bestiary.save([entry])
    _say_entry(entry, as_json, "Kept ")


@bestiary_command.command("edit")
@_name_argument
@_rename_option
@_figure_options
def edit(words: tuple[str, ...], as_json: bool, **changes: Any) -> None:
    """Change a monster. One that is already in a fight stays as it was."""
    bestiary = Bestiary(home())
    old = _kept(bestiary, words)
    if not _given(changes):
        raise NotUnderstood("Say what to change, with --hp, --damage, --dc, --name, --notes or --source.")
    entry = checked(replace(old, **_given(changes)))
    bestiary.update(old.name, entry)
    _say_entry(entry, as_json, "Kept ")


@bestiary_command.command("list")
@click.argument("words", metavar="[WORDS]", nargs=-1)
@json_option
def list_(words: tuple[str, ...], as_json: bool) -> None:
    """List the monsters, or those with all of WORDS in their name, notes or source."""
    entries = Bestiary(home()).search(" ".join(words))
    if as_json:
        say_json({"ok": True, "monsters": msgspec.to_builtins(entries)})
    elif entries:
        say("\n".join(entry.line for entry in entries))
    else:
        say("No monster matches." if words else "The bestiary is empty. Fill it with rfyd bestiary import or add.")


@bestiary_command.command("show")
@_name_argument
@json_option
def show(words: tuple[str, ...], as_json: bool) -> None:
    """Show a monster with its notes."""
    _say_entry(_kept(Bestiary(home()), words), as_json)


@bestiary_command.command("remove")
@_name_argument
@json_option
def remove(words: tuple[str, ...], as_json: bool) -> None:
    """Remove a monster, by its whole name."""
    _say_entry(Bestiary(home()).remove(" ".join(words)), as_json, "Removed ")


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _kept(bestiary: Bestiary, words: tuple[str, ...]) -> BestiaryEntry:
    entries = {entry.name: entry for entry in bestiary.search()}
    return entries[pick("monster", " ".join(words), entries)]


def _read(file: str) -> "Proposals":
    from rfyd.importing.limits import MAX_STAT_BLOCK_BYTES
    from rfyd.importing.paths import files_under
    from rfyd.importing.statblocks import propose, propose_together

    def content(path: str | Path) -> bytes:
        with click.open_file(path, "rb") as stream:
            return bytes(stream.read(MAX_STAT_BLOCK_BYTES + 1))

    if file == "-" and sys.stdin.isatty():
        say("Paste the stat blocks, then press Ctrl-D on a new line (on Windows, Ctrl-Z and Enter).", err=True)
    if Path(file).is_dir():
        found = propose_together((path.name, content(path)) for path in files_under(Path(file)) if path.is_file())
        if not found.monsters:
            raise NotUnderstood(" ".join([f"Found no stat block in {file}.", *found.warnings[:3]]))
        return found
    return propose(content(file), "" if file == "-" else Path(file).name)


def _proposals(file: str, only: tuple[str, ...], corrections: dict[str, Any]) -> "Proposals":
    found = _read(file)
    names = [each.entry.name for each in found.monsters]
    chosen = {pick("monster", name.replace("*", ""), names) for name in only} or set(names)
    changes = _given(corrections)
    if len(chosen) > 1 and (single := sorted(changes.keys() - {"source"})):
        raise Ambiguous(f"--{single[0]} corrects one monster, and there are {len(chosen):,}. Choose it with --only.")
    monsters = [
        replace(each, entry=replace(each.entry, **changes)) for each in found.monsters if each.entry.name in chosen
    ]
    for each in monsters:
        checked(replace(each.filled, **changes))
    return replace(found, monsters=monsters)


def _as_json(found: "Proposals") -> dict[str, object]:
    monsters = [each.pop("entry") | each for each in msgspec.to_builtins(found.monsters)]
    doubtful = [{"name": each.entry.name, "reasons": each.doubts} for each in found.monsters if each.doubts]
    remarks = {"warnings": found.warnings, "doubtful": doubtful, "left_out": found.left_out}
    return {"ok": True, "monsters": monsters, **remarks}


def _say_proposals(found: "Proposals") -> None:
    for each in found.monsters:
        remarks = [*(f"Doubtful: {doubt}" for doubt in each.doubts), *(f"Warning: {text}" for text in each.warnings)]
        say("\n  ".join([f"{each.entry.name}: {each.figures}", f"{each.where}, read as {each.read}", *remarks]))
    for warning in found.warnings:
        say(f"Warning: {warning}")


def _say_entry(entry: BestiaryEntry, as_json: bool, done: str = "") -> None:
    if as_json:
        say_json({"ok": True, "monster": msgspec.to_builtins(entry)})
    else:
        details = [*entry.notes.splitlines(), *([f"Source: {entry.source}"] if entry.source else [])]
        say("\n  ".join([done + entry.line, *details]))
