"""Withdrawn words that a join of format 2 quotes from the two copies' sheets."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rfyd.campaign.story.view import View
from rfyd.engine import Event
from rfyd.rules.merging.joins import JoinEnded
from rfyd.rules.merging.sheet_differences import Difference, SheetAdopted

_TEXTS = ("concept", "notes", "caption", "picture")


def words_gone(view: View) -> set[str]:
    """The texts that once stood on a sheet or a page, and no longer do."""
    written = list(view.log.rows("SELECT text, withdrawn_by FROM written"))
    once = {text for text, _ in written}
    for entry in view.journal.forwards():
        for event in entry.events:
            if isinstance(event, SheetAdopted):
                once.add(event.fields.get("concept", ""))
            elif isinstance(event, JoinEnded):
                once.update(each.ours for each in event.differences if each.what == "concept")
    return once - {text for text, by in written if by is None} - {each.concept for each in view.state.characters}


def without_texts(event: Event, gone: Callable[[], set[str]]) -> Event:
    if isinstance(event, SheetAdopted):
        return replace(event, fields=_blanked(event.fields, gone()))
    if isinstance(event, JoinEnded):
        return replace(event, differences=tuple(_difference(each, gone()) for each in event.differences))
    return event


def _difference(difference: Difference, gone: set[str]) -> Difference:
    if difference.what == "concept":
        ours, theirs = ("" if each in gone else each for each in (difference.ours, difference.theirs))
        difference = replace(difference, ours=ours, theirs=theirs)
    return replace(difference, sheet=_blanked(difference.sheet, gone), page=_blanked(difference.page, gone))


def _blanked(fields: dict[str, Any], gone: set[str]) -> dict[str, Any]:
    kept = fields | {key: "" for key in _TEXTS if fields.get(key) in gone}
    if aliases := fields.get("aliases"):
        kept["aliases"] = [each for each in aliases if each not in gone]
    return kept
