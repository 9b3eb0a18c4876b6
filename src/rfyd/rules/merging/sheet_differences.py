"""The differences between two copies' sheets that a join of format 2 lists, and taking the other side of one."""

from typing import Any

import msgspec
from msgspec import Struct, to_builtins

from rfyd.engine import Card, Event, Turn
from rfyd.engine.notebook import Page, PageIndex
from rfyd.engine.state import ABILITIES, Character, State
from rfyd.names import listing, shorten
from rfyd.rules.house import RuleSet
from rfyd.rules.notebook.pages import PageChanged
from rfyd.rules.notebook.renaming import rename

WHOLE_SHEET = "sheet"  # stands as `what` where we have no such character
_NOT_COMPARED = ("kind", "abilities", "may_swap")
_LINKED = (("hp", "max_hp", "status"), ("ap", "max_ap", "armor", "items"))  # each group is taken together
_LABELS = {str(figure): figure.upper() for figure in (*ABILITIES, "hp", "ap")} | {
    "max_hp": "greatest HP",
    "max_ap": "greatest AP",
    "purchase_power": "Purchase Power",
    "scenes": "scenes towards a level",
}


class Difference(Struct, frozen=True):
    """`sheet` is the other copy's character, as plain JSON. A house rule has none.

    `page` holds what they wrote on the page of a character that only they have.
    """

    who: str
    what: str
    ours: Any
    theirs: Any
    sheet: dict[str, Any] = {}
    page: dict[str, Any] = {}

    @property
    def label(self) -> str:
        return f"{self.who}, {_LABELS.get(self.what, self.what)}"

    @property
    def line(self) -> str:
        if self.what == WHOLE_SHEET and self.ours is None:
            return f"{self.who} is only in the other copy, as {self.theirs}"
        return f"{self.label}: {_in_words(self.ours)} here, {_in_words(self.theirs)} in the other copy"

    def character_in(self, state: State) -> Character | None:
        """Our copy's character, found under either copy's name for it."""
        names = (self.who, self.sheet["name"])
        return next((each for name in names for each in state.characters if each.name == name), None)

    def as_it_stands(self, state: State) -> "Difference | None":
        """With our side as it is now, or None if nothing is left to take."""
        if not self.sheet:
            ours: Any = state.rules.settings().get(self.what)
        elif character := self.character_in(state):
            if self.what == WHOLE_SHEET:
                return None if character.kind == self.sheet["kind"] else self
            ours = _figures(character).get(self.what)
        else:
            return self if self.what == WHOLE_SHEET else None
        return None if ours == self.theirs else msgspec.structs.replace(self, ours=ours)

    def take(self, turn: Turn) -> None:
        character = self.character_in(turn.state) if self.sheet else None
        if not self.sheet:
            turn.record(RuleSet(self.what, self.ours, self.theirs))
        elif character is None:
            turn.state.claim(self.who)
            turn.record(SheetAdopted(self.who, self.sheet))
            if self.page:
                turn.record(
                    PageChanged(turn.notebook.new_id(self.who, "character"), self.who, "character", **self.page)
                )
        elif self.what == "name":
            rename(turn, "character", character.name, self.theirs)
        else:
            turn.record(SheetAdopted(character.name, self._fields_for(character)))

    def _fields_for(self, character: Character) -> dict[str, Any]:
        if self.what == WHOLE_SHEET:
            return self.sheet | {"name": character.name}
        if self.what in ABILITIES:
            return {self.what: self.theirs}
        alone = {self.what: self.theirs}
        if is_possible(_changed(character, alone)):
            return alone
        return {field: self.sheet[field] for fields in _LINKED if self.what in fields for field in fields}


class SheetAdopted(Event, frozen=True, tag="sheet-adopted"):
    """Some fields of a character as another copy had them. With a `name` among them, it is the whole sheet."""

    who: str
    fields: dict[str, Any]

    def apply(self, state: State) -> None:
        if all(character.name != self.who for character in state.characters):
            state.characters.append(msgspec.convert(to_builtins(self.fields), Character))
        state.characters = [_changed(each, self.fields) if each.name == self.who else each for each in state.characters]

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return () if notebook.named(self.who, "character") else (notebook.new_id(self.who, "character"),)

    def edit(self, page: Page, entry: int) -> None:
        page.name, page.kind = self.who, "character"

    def card(self) -> Card:
        told = listing(f"{_LABELS.get(what, what)} {_in_words(value)}" for what, value in self.fields.items())
        return Card("note", f"{self.who}, as in the other copy", "The whole sheet" if "name" in self.fields else told)


def _figures(character: Character) -> dict[str, Any]:
    fields = msgspec.json.decode(msgspec.json.encode(character))
    return {what: value for what, value in (fields | fields["abilities"]).items() if what not in _NOT_COMPARED}


def _changed(character: Character, fields: dict[str, Any]) -> Character:
    sheet = to_builtins(character) | to_builtins(fields) | {"may_swap": False}
    sheet["abilities"] |= {what: value for what, value in fields.items() if what in ABILITIES}
    return msgspec.convert(sheet, Character)


def is_possible(character: Character) -> bool:
    return (
        character.hp <= character.max_hp
        and character.ap <= character.max_ap
        and (character.hp == 0) == (character.status in ("down", "dead"))
        and character.armor.keys() <= set(character.items)
    )


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{name} ({'depleted' if each is None else each})" for name, each in value.items()]
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return "none" if value in (None, "") else shorten(str(value), 300)
