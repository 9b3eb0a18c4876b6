"""What the lab compares: one party and one conflict, under the draft and up to three variants."""

from collections.abc import Mapping
from typing import NamedTuple

from rfyd.engine.conflict_rules import (
    DANGERS,
    DIFFICULTIES,
    DRAFT,
    MAX_PARTICIPANTS,
    PREFIX,
    SETTINGS,
    ConflictRules,
    Danger,
    Difficulty,
)
from rfyd.engine.state import State
from rfyd.errors import NotUnderstood, Refusal
from rfyd.names import pick, shorten
from rfyd.odds.conflicts.death import party_of, read_points
from rfyd.odds.conflicts.named_tracks import checked_spare, spare_of
from rfyd.odds.conflicts.outlook import Setup
from rfyd.odds.conflicts.runs import MAX_CONFLICTS
from rfyd.report.figures import HERO_HP
from rfyd.rules.conflicts.placement import Track
from rfyd.rules.conflicts.pools import track_of
from rfyd.rules.conflicts.variants import PRESETS

LETTERS = ("a", "b", "c")
MAX_RESOURCES = SETTINGS["conflict_resources"].most
_PENS = {"": 3, "a": 4, "b": 1, "c": 2}  # the draft is drawn in plain ink


class Column(NamedTuple):
    """One set of rules in the comparison. The draft has no `letter`."""

    letter: str
    setup: Setup

    @property
    def name(self) -> str:
        return self.letter.upper() or "Draft"

    @property
    def pen(self) -> int:
        return _PENS[self.letter]

    @property
    def title(self) -> str:
        if not self.letter:
            return PRESETS["draft"].title
        named = (each.title for each in PRESETS.values() if each.rules == self.setup.rules != DRAFT)
        return f"{self.name}: {next(named, 'Your variant')}"

    @property
    def changes(self) -> str:
        changes = [f"{SETTINGS[name].label.lower()} {value}" for name, value in self.setup.rules.changes().items()]
        return "; ".join(changes).capitalize().replace("null", "Null") or (
            "No change yet" if self.letter else "The author’s numbers"
        )


class Comparison(NamedTuple):
    """The defaults show that RFYD heroes are too tough for the draft, until its consequences are doubled."""

    party: tuple[Track, ...] = (Track(HERO_HP, unhurt=True),) * 2
    variants: tuple[tuple[str, ConflictRules], ...] = (("a", PRESETS["heroic"].rules),)
    difficulty: Difficulty = "hard"
    danger: Danger = "high"
    resources: int = 0
    conflicts: int = 5
    spare: tuple[int, ...] = ()

    @property
    def columns(self) -> list[Column]:
        """Rules that allow fewer resources spend as many as they can."""
        setup = Setup(DRAFT, self.party, self.difficulty, self.danger, spare=self.spare)
        return [
            Column(letter, setup._replace(rules=rules, resources=min(self.resources, rules.resources)))
            for letter, rules in (("", DRAFT), *self.variants)
        ]

    @property
    def free_letter(self) -> str:
        return next((letter for letter in LETTERS if letter not in dict(self.variants)), "")

    def points(self, *, unhurt: bool) -> str:
        return ",".join(str(track.points) for track in self.party if track.unhurt == unhurt)

    def query(self) -> dict[str, str]:
        """The keys of the address. A variant is a named starting point, with the rules that differ from it."""
        keys = {"unhurt": self.points(unhurt=True), "tracks": self.points(unhurt=False)}
        keys |= {"spare": ",".join(map(str, self.spare))}
        keys |= {"difficulty": self.difficulty, "danger": self.danger}
        keys |= {"resources": str(self.resources), "repeat": str(self.conflicts)}
        for letter, rules in self.variants:
            start = next((name for name, preset in PRESETS.items() if preset.rules == rules), "draft")
            keys[letter] = start
            if start == "draft":
                keys |= {name.replace(PREFIX, f"{letter}."): str(value) for name, value in rules.changes().items()}
        return {key: value for key, value in keys.items() if value}


def for_campaign(state: State) -> Comparison:
    """The campaign's party as it stands, and its own conflict rules if it has changed any."""
    characters = state.active[:MAX_PARTICIPANTS]
    party = tuple(track_of(character, DRAFT) for character in characters)
    usual, rules = Comparison(), state.rules.conflict
    variants = (("a", rules),) if rules != DRAFT else usual.variants
    return Comparison(party or usual.party, variants, spare=spare_of(characters))


def read_comparison(query: Mapping[str, str]) -> Comparison:
    """The comparison that an address holds. One that names no party and no variant gets the defaults."""
    usual = Comparison()
    variants = tuple((letter, _variant(query, letter)) for letter in LETTERS if _is_present(query, letter))
    has_party = "unhurt" in query or "tracks" in query
    return Comparison(
        _party(query) if has_party else usual.party,
        variants or (() if has_party else usual.variants),
        DIFFICULTIES[_choice(query, "difficulty", DIFFICULTIES, usual.difficulty)],
        DANGERS[_choice(query, "danger", DANGERS, usual.danger)],
        _number(query, "resources", range(MAX_RESOURCES + 1), usual.resources),
        _number(query, "repeat", range(1, MAX_CONFLICTS + 1), usual.conflicts),
        checked_spare(read_points(query.get("spare", ""))),
    )


def _is_present(query: Mapping[str, str], letter: str) -> bool:
    """A blank letter takes its variant away, whatever else the form still sends for it."""
    return bool(query[letter]) if letter in query else any(key.startswith(f"{letter}.") for key in query)


def _party(query: Mapping[str, str]) -> tuple[Track, ...]:
    hurt, unhurt = (read_points(query.get(key, "")) for key in ("tracks", "unhurt"))
    if not hurt + unhurt:
        raise NotUnderstood("Say who takes part: each one’s HP and AP together, such as 11,9,6.")
    return tuple(party_of(hurt, unhurt))


def _variant(query: Mapping[str, str], letter: str) -> ConflictRules:
    presets = {str(name): preset for name, preset in PRESETS.items()}
    start = presets[pick("starting point named", query.get(letter, "draft"), presets, whole=True)]
    typed = {
        pick("conflict rule", key.replace(f"{letter}.", PREFIX, 1), SETTINGS, whole=True): value
        for key, value in query.items()
        if key.startswith(f"{letter}.")
    }
    try:
        return start.rules.changed(typed)
    except Refusal as refusal:
        raise NotUnderstood(f"In variant {letter.upper()}: {refusal}") from None


def _choice(query: Mapping[str, str], key: str, choices: tuple[str, ...], default: str) -> int:
    return choices.index(pick(f"{key} named", query.get(key) or default, choices, whole=True))


def _number(query: Mapping[str, str], key: str, allowed: range, default: int) -> int:
    if (typed := query.get(key) or str(default)) not in map(str, allowed):
        raise NotUnderstood(f"{key} is a whole number from {allowed[0]} to {allowed[-1]}, not “{shorten(typed)}”.")
    return int(typed)
