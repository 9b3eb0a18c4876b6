"""What the two import dialogs send: files, and then the player's ticks and corrections."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, TypeVar

import msgspec

from rfyd.errors import NotUnderstood
from rfyd.web.import_items import Item, Marks
from rfyd.web.request import WebRequest

T = TypeVar("T")


def uploaded_files(request: WebRequest) -> list[tuple[str, bytes]]:
    """Files are sent end to end, with a `file` each and their `sizes`. Pasted text is one file with no name."""
    data, names, sizes = request.body.read(), request.http.query_params.getlist("file"), request.numbers("sizes")
    if not names:
        return [("", data)]
    if len(sizes) != len(names) or sum(sizes) != len(data):
        raise NotUnderstood("These files did not arrive whole. Choose them again.")
    ends = zip(names, sizes, accumulate(sizes), strict=True)
    return [(_relative(name), data[end - size : end]) for name, size, end in ends]


def _relative(name: str) -> str:
    """A path from the network must never be taken for a file on this machine."""
    return "/".join(part for part in name.replace("\\", "/").split("/") if part.strip(".") and not part.endswith(":"))


class Decisions:
    """The fields of an import's form. An item that was not shown, or not opened, has none."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        ticks = fields.get("keep")
        self.shown, self.ticked = (
            set(self.text("shown").split()),
            set(map(str, ticks if isinstance(ticks, list) else [])),
        )
        self.opened = set(self.text("opened").split())
        try:
            self.known = msgspec.json.decode(self.text("known", "{}"), type=dict[str, Marks])
            self.chosen = msgspec.json.decode(self.text("chosen", "{}"), type=dict[str, bool])
        except msgspec.DecodeError as error:
            raise NotUnderstood(f"The preview's ticks could not be read: {error}.") from None

    def text(self, name: str, default: str = "") -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) else default

    @property
    def pasted(self) -> bytes:
        """It comes with the form, so it needs no upload. Empty if files were chosen after it."""
        text = "" if self.text("from_files") else self.text("pasted")
        return text.encode(errors="replace") if text.strip() else b""

    def choice(self, item: Item[T]) -> bool | None:
        """The tick that the player gave it, or the item that it was split from."""
        return self.chosen.get(item.id, self.chosen.get(item.part_of))

    def listed(self, items: Sequence[Item[T]], most: int) -> tuple[list[Item[T]], list[Item[T]]]:
        """The items to show, and the rest. One that the player has decided on is always shown."""
        shown: list[Item[T]] = []
        rest: list[Item[T]] = []
        for at, item in enumerate(items):
            (shown if at < most or item.id in self.opened or self.choice(item) is not None else rest).append(item)
        return shown, rest

    def keeps(self, item: str, default: bool) -> bool:
        """One tick, `rest`, stands for all of the items past the end of a long list."""
        if item in self.shown:
            return item in self.ticked
        return default and ("rest" in self.ticked or "rest" not in self.shown)

    def answer(self, *choices: T) -> T | None:
        """The player's answer to WouldReplace."""
        return next((choice for choice in choices if choice == self.fields.get("existing")), None)
