"""An adventure as the state holds it, and the ideas that are on offer."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rfyd.engine.notebook import PageKind

Length: TypeAlias = Literal["short", "standard", "long"]
Clock: TypeAlias = Literal["progress", "threat"]
Conclusion: TypeAlias = Literal["won", "lost", "abandoned"]
PriceKind: TypeAlias = Literal["harm", "supply", "money", "thing", "condition", "threat", "leaves"]

CLOCK_SIZES: dict[Length, int] = {"short": 3, "standard": 6, "long": 12}
PLAYING = "Open scene"  # the deck that holds which of a plot's scenes is being played


def with_name(text: str, was: str, now: str) -> str:
    """The text with one name in place of another. Mid-sentence, a name's own article is in lower case."""

    def inside(name: str) -> str:
        return name[0].lower() + name[1:] if name.startswith(("The ", "A ", "An ")) else name

    def new(found: re.Match[str]) -> str:
        return now if re.search(r"(?:^|[.?!] |“)$", text[: found.start()][-3:]) else inside(now)

    return re.sub(rf"(?<!\w)(?:{re.escape(was)}|{re.escape(inside(was))})(?!\w)", new, text) if was else text


class Adventure(Struct, omit_defaults=True):
    """It holds only what has been revealed. The rest stays in its `plot`, which is the heading of one in a world."""

    id: str
    name: str
    goal: str = ""
    opponent: str = ""
    stakes: str = ""
    length: Length = "standard"
    why: str = ""  # the hero's reason to care
    plot: str = ""
    cast: dict[str, str] = {}  # the name that fills each of the plot's slots, and under `=Name` each that it names
    away: tuple[str, ...] = ()  # the slots of those who are missing, captive or dead
    thread: str = ""  # the question that its discoveries answer
    progress: int = 0
    threat: int = 0
    discovery: str = ""  # the latest of each
    omen: str = ""
    scenes: int = 0  # opened within it
    in_finale: bool = False  # the open scene is the finale

    @property
    def size(self) -> int:
        return CLOCK_SIZES[self.length]

    @property
    def finale(self) -> Literal["party", "opponent"] | None:
        """On whose terms it is, once a clock is full."""
        return "party" if self.progress >= self.size else "opponent" if self.threat >= self.size else None

    @property
    def slots(self) -> dict[str, str]:
        """Within its own plot, each slot means the same one throughout."""
        return self.cast | {"opponent": self.opponent}

    def follow_rename(self, was: str, now: str) -> None:
        if was in (self.opponent, *self.cast.values()):
            self.goal, self.stakes, self.why = (
                with_name(each, was, now) for each in (self.goal, self.stakes, self.why)
            )
            self.opponent = now if self.opponent == was else self.opponent
            self.cast = {slot: now if name == was else name for slot, name in self.cast.items()}


class Ended(Struct, omit_defaults=True):
    """What the last adventure left behind. It is `fresh` until the next scene opens."""

    name: str
    conclusion: Conclusion
    opponent: str = ""
    hook: str = ""
    fresh: bool = True
    has_words: bool = False


class NewPage(Struct, frozen=True):
    """Someone or something that was made up for a slot. It gets a page only if the idea is taken."""

    name: str
    kind: PageKind
    notes: str = ""


class Dealt(Struct, frozen=True, omit_defaults=True):
    """What some ideas used up: `rows` by their tables, each row as a checksum, and the pages that they `named`."""

    rows: dict[str, list[int]] = {}
    reshuffled: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    pages: tuple[NewPage, ...] = ()


class Price(Struct, frozen=True, omit_defaults=True):
    """What taking an idea does to `who`. `what` is the harm's dice, or the supply's, thing's or condition's name."""

    kind: PriceKind
    who: str = ""
    what: str = ""

    @property
    def words(self) -> str:
        return {
            "harm": f"{self.who} takes {self.what} harm",
            "supply": f"{self.who}'s Usage Die for {self.what} steps down",
            "money": f"{self.who}'s money (Purchase Power) steps down",
            "thing": f"{self.who} loses {self.what} from the pack",
            "condition": f"{self.who} gains the condition “{self.what}”",
            "threat": "Threat +1",
            "leaves": f"{self.who} leaves the fight",
        }[self.kind]


class Idea(Struct, frozen=True, omit_defaults=True):
    """An offer. Taking a `scene` opens it, and taking an `adventure` deals one, or opens the prepared one of `name`."""

    text: str
    label: str = ""
    kind: Literal["event", "scene", "adventure"] = "event"
    name: str = ""
    location: str = ""
    purpose: str = ""
    pieces: tuple[str, ...] = ()
    dealt: Dealt = Dealt()
    price: Price | None = None
    question: str = ""  # what the offer answers, where that is not “What now?”

    @property
    def cost(self) -> str:
        """Its price in words, or blank."""
        if not self.price:
            return ""
        return self.price.words if self.price.kind == "leaves" else f"Price: {self.price.words}"

    def renamed(self, was: str, now: str, *, is_fighter: bool) -> "Idea":
        """The idea once something has another name. A page may share a hero's name, but never pays a price."""
        if price := self.price:
            if was == price.who and not is_fighter:
                return self
            what = with_name(price.what, was, now) if price.kind == "condition" else price.what
            price = Price(price.kind, now if price.who == was else price.who, what)
        texts = {part: with_name(getattr(self, part), was, now) for part in ("text", "question", "location", "purpose")}
        return replace(self, price=price, pieces=tuple(with_name(each, was, now) for each in self.pieces), **texts)
