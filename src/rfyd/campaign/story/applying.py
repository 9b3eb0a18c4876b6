"""Applying one command inside a transaction: deciding, rolling and appending its record."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import msgspec

from rfyd.bestiary import Bestiary
from rfyd.campaign.story import derived
from rfyd.campaign.story.log_commands import Redo, Say, Undo
from rfyd.campaign.story.records import Record, now
from rfyd.campaign.story.undone_by_others import is_anothers_to_redo
from rfyd.campaign.story.view import View
from rfyd.dice import Dice
from rfyd.engine import Entry, Move, Turn, sentences
from rfyd.errors import NeedsAnswer, NotAllowed
from rfyd.names import fold
from rfyd.rules.awaiting import awaiting
from rfyd.rules.notebook.own_world import keep_tables
from rfyd.rules.offers import IdeasOffered
from rfyd.wording.adventure import idea_lines
from rfyd.wording.entries import plain, summary, told
from rfyd.worlds.campaign_shelf import CampaignShelf

Reply: TypeAlias = dict[str, Any]
Writing: TypeAlias = Move | Undo | Redo | Say  # every command that adds a record


def apply_command(
    view: View,
    command: Writing,
    faces: Sequence[int | str] | None,
    author: str,
    request: str | None,
    shelf: CampaignShelf,
    bestiary: Bestiary,
    guest: bool = False,
) -> Reply:
    """After a refusal the view's state may be half changed, so the transaction must end."""
    revision = view.revision + 1
    # The revision only rises, so the same lines give the same story, and a roll after an undo is fresh.
    dice = Dice(f"{view.log.dice_seed()}:{revision}", faces)
    if isinstance(command, Move):
        turn = Turn(view.state, dice, shelf, bestiary, view.journal, view.notebook, view.pictures.add, author)
        reply = _play_move(view, command, turn, Record(revision, "move", now(), author, request=request))
    elif isinstance(command, Say):
        view.log.append(Record(revision, "talk", now(), author, said=command.text, request=request))
        reply = {"text": f"{author or 'You'}, at the table: {command.text}"}
    else:
        reply = _undo_or_redo(view, command, Record(revision, "undo", now(), author, request=request), guest)
        view.state = view.log.state()
    dice.finish()
    derived.catch_up(view.log)  # the next command in this transaction may look up a page
    view.revision = revision
    reply = {"ok": True, **reply, "revision": revision, "awaiting": awaiting(view.state).kind}
    if request:
        view.log.set_reply(revision, reply)
    return reply


def _play_move(view: View, move: Move, turn: Turn, record: Record) -> Reply:
    try:
        move.decide(turn)
        keep_tables(turn)
    except NotAllowed as refusal:
        last = view.to_undo()
        if type(refusal) is NotAllowed and last and fold(last.author) != fold(record.author):
            news = f"The last move was {_whose(last)}: {_described(last)}"
            refusal.reworded(lambda words: f"{words} {news}")
        raise
    view.log.append(msgspec.structs.replace(record, events=tuple(turn.events)), turn.state)
    offered = idea_lines(turn.state.ideas) if any(isinstance(each, IdeasOffered) for each in turn.events) else []
    text = "\n".join(filter(None, [plain(told(view.journal.entry(record.revision))), *offered, *turn.remarks]))
    remarks = {"remarks": turn.remarks} if turn.remarks else {}
    return {**turn.reply, **remarks, "entry": record.revision, "text": text}


def _whose(entry: Entry) -> str:
    return f"{entry.author or 'the host'}'s"


def _described(entry: Entry) -> str:
    return sentences([summary(entry)])


def _undo_or_redo(view: View, command: Undo | Redo, record: Record, guest: bool) -> Reply:
    undoing = isinstance(command, Undo)
    entry, verb = (view.to_undo(), "undo") if undoing else (view.to_redo(), "redo")
    if entry is None:
        raise NotAllowed(f"There is nothing to {verb}.")
    if isinstance(command, Redo) and is_anothers_to_redo(view, entry, record.author):
        if guest:  # its text is private
            raise NotAllowed(f"The move to redo is {_whose(entry)}, and only they can put it back.")
        if not command.sure and command.entry in (None, entry.number):
            raise NeedsAnswer(f"That move was {_whose(entry)}: {_described(entry)} Redo it?", "sure")
    if undoing and guest and fold(entry.author) != fold(record.author) and view.journal.hides_words(entry):
        raise NotAllowed(f"The last move was {_whose(entry)} change of words, and only they or the host can undo it.")
    if command.entry not in (None, entry.number):
        raise NotAllowed(f"Play has moved on. The move to {verb} is now entry {entry.number}: {_described(entry)}")
    if undoing and view.journal.lacks_words_before(entry):
        raise NotAllowed(
            f"Entry {entry.number} cannot be undone: the words that it took back were erased, "
            "or left out when this copy was sent."
        )
    if isinstance(command, Undo) and fold(entry.author) != fold(record.author) and not command.sure:
        raise NeedsAnswer(f"That move was {_whose(entry)}: {_described(entry)} Undo it?", "sure")
    if isinstance(command, Undo) and view.log.is_from_elsewhere(entry.number) and not command.sure:
        raise NeedsAnswer(f"That move was made in another copy: {_described(entry)} Undo it?", "sure")
    view.log.append(msgspec.structs.replace(record, kind=verb, target=entry.number))
    return {f"{verb}ne": entry.number, "text": f"{verb.title()}ne: {summary(entry)}"}
