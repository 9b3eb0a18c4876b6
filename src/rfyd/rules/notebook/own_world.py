"""The campaign's own copy of its world and of its oracle, by which it plays the same on any device."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

from msgspec.structs import replace

from rfyd.engine import EVERY_PART, MAX_ENTRY, Card, Event, Move, Syntax, Turn, Word, Written
from rfyd.engine.notebook import PAGE_KINDS, PageKind
from rfyd.engine.pictures import PICTURE_ADDRESS
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.names import fold, listing, plural
from rfyd.rules.house import MEANINGS, RuleSet, read_rule
from rfyd.rules.notebook.pages import Page
from rfyd.rules.overwrite_guard import Existing, Guard, Seen
from rfyd.tables import sections
from rfyd.tables.model import Table, tidy_name
from rfyd.tables.sections import Section
from rfyd.worlds import headings
from rfyd.worlds.campaign_shelf import COLLECTION, ORACLE, WORLD
from rfyd.worlds.copying import copied
from rfyd.worlds.world import MAX_CHARACTERS, MAX_SECTIONS, World, facts_in

MAX_ORACLE = 2_000_000  # characters, with all that it rolls on


class WorldKept(Event, frozen=True, tag="world-kept", omit_defaults=True):
    """Sections of the campaign's world, of which a blank one goes. With a `name` they are a whole world.

    It is `borrowed` where nobody chose it in this move: the campaign was drawing on it already.
    """

    sections: dict[str, str]
    name: str = ""
    borrowed: bool = False
    removed: tuple[str, ...] = ()  # a copy also blanks a section that was replaced later, so blankness cannot tell

    def apply(self, state: State) -> None:
        state.holds_world, state.ready_world = True, self.name or state.ready_world
        if not self.name:
            state.own_lists = sorted({*state.own_lists, *self.sections}.difference(self.removed))

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        if self.name:
            yield Written(WORLD, EVERY_PART, "")
        yield from (Written(WORLD, heading, body) for heading, body in self.sections.items())

    def without(self, part: str) -> Event:
        return replace(self, sections=self.sections | {part: ""})

    def card(self) -> Card:
        if self.name or not self.sections:
            return Card("edit")
        return Card(
            "edit", f"This campaign's {listing(self.sections)} {'is' if len(self.sections) == 1 else 'are'} set"
        )


class OracleKept(Event, frozen=True, tag="oracle-kept"):
    """`tables` is the table of this key with all that it rolls on, as JSON."""

    key: str
    tables: str

    def apply(self, state: State) -> None:
        state.oracles_held = sorted({*state.oracles_held, self.key})

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        yield Written(ORACLE, self.key, self.tables)

    def without(self, part: str) -> Event:
        return replace(self, tables="")

    def card(self) -> Card:
        return Card("edit")


def keep_tables(turn: Turn, *, world: bool = True) -> None:
    """After any move: whatever the campaign still draws from the library, it now holds itself."""
    state = turn.state
    if world and not state.holds_world and (state.ready_world or turn.shelf.borrowed) and turn.shelf.world.sections:
        turn.record(WorldKept(turn.shelf.world.bodies, turn.shelf.borrowed, borrowed=True))
    chosen = {str(event.now) for event in turn.events if isinstance(event, RuleSet)}
    for key in dict.fromkeys((state.rules.oracle, state.rules.oracle_likely, state.rules.oracle_unlikely)):
        if key in ("fate", "same") or key.startswith(f"{COLLECTION}/") or key in set(state.oracles_held) - chosen:
            continue
        tables = ""
        with suppress(Refusal):  # it is missing from this library, which asking the oracle will say
            tables = turn.shelf.to_keep(key)
        if len(tables) > MAX_ORACLE and key in chosen:
            raise NotAllowed(f"An oracle holds at most {MAX_ORACLE:,} characters, with the tables that it rolls on.")
        if 0 < len(tables) <= MAX_ORACLE:
            turn.record(OracleKept(key, tables))


def pages_of(world: World) -> Iterator[Page]:
    """The moves that make a world's pages. A mistake is refused with its line."""
    for name, section in world.parts("Page").items():
        facts, notes = facts_in(section, ("kind", "aliases", "picture"))
        typed, line = facts.get("kind", ("lore", 0))
        kinds: dict[str, PageKind] = {kind: kind for kind in PAGE_KINDS} | {"npc": "person"}
        if fold(typed) not in kinds:
            raise NotUnderstood(f"Line {line}: A page's kind is {listing(PAGE_KINDS, 'or')}.")
        if len(notes) > MAX_ENTRY:
            raise NotAllowed(f"Line {section.line}: A page holds at most {MAX_ENTRY:,} characters.")
        aliases = tuple(filter(None, map(tidy_name, map(str.strip, facts.get("aliases", ("",))[0].split(",")))))
        picture = PICTURE_ADDRESS.fullmatch(facts.get("picture", ("",))[0])
        yield Page(
            tidy_name(name), kinds[fold(typed)], note=notes, alias=aliases, picture=picture[1] if picture else None
        )


def rules_of(world: World) -> Iterator[tuple[str, int | str]]:
    """A world's house rules. One whose oracle is a table names one of its own. A mistake is refused with its line."""
    section = world.sections.get(headings.HOUSE_RULES, Section("", ""))
    facts, rest = facts_in(section, MEANINGS)
    if rest:
        line = section.line + section.body[: section.body.index(rest)].count("\n") + 1
        raise NotUnderstood(f"Line {line}: This names no house rule. Write one such as “- ties: succeed”.")
    for name, (value, line) in facts.items():
        try:
            table = world.table(value) if name.startswith("oracle") else None
            yield (name, f"{COLLECTION}/{table.name}") if table else read_rule(name, value)
        except Refusal as refusal:
            raise NotUnderstood(f"Line {line}: {refusal}") from refusal


def take_world(turn: Turn, name: str) -> World:
    """A library's world becomes the campaign's, with its house rules and the pages that the notebook lacks."""
    take_rules_and_pages(turn, world := take_tables(turn, name))
    return world


def take_tables(turn: Turn, name: str) -> World:
    world = turn.shelf.as_edited(turn.shelf.worlds.find(name))
    keep_world(turn, world)
    return world


def keep_world(turn: Turn, world: World) -> None:
    """Its sections take the place of the campaign's, but for the lists that the player has set."""
    own = {heading: body for heading, body in turn.shelf.world.bodies.items() if heading in turn.state.own_lists}
    turn.record(WorldKept(bodies := world.bodies | own, world.name))
    turn.shelf = turn.shelf.in_world(bodies)


def take_rules_and_pages(turn: Turn, world: World) -> None:
    for rule, value in rules_of(world):
        if (was := turn.state.rules.settings()[rule]) != value:
            turn.record(RuleSet(rule, was, value))
    for page in {fold(page.name): page for page in pages_of(world)}.values():
        if not turn.notebook.known_as(page.name):
            for hash in PICTURE_ADDRESS.findall(f"picture:{page.picture} {page.note}"):
                if picture := turn.shelf.worlds.picture(hash):
                    turn.keep_picture(picture.data)
            is_held = page.picture and turn.notebook.has_picture(page.picture)
            (page if is_held else replace(page, picture=None)).decide(turn)


class Generator(Move, frozen=True, tag="generator", chapter="World and party"):
    """Give this campaign its own list for a generator, parted by lines or by ;. from= copies a world's, or a table.

    /generator "NPC Name" Min-jun; Seo-yeon; Haruto
    /generator Name from="Korean Name"
    """

    name: Word
    text: Annotated[str, Syntax("text", limit=MAX_ENTRY)] = ""
    from_: Annotated[str, Syntax(refers="world", limit=1_000)] = ""
    add: bool = False
    remove: bool = False
    seen: Seen = ()
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        world, typed = turn.shelf.world, headings.usual(tidy_name(self.name))
        if typed in headings.GENERATORS and not world.table(typed):  # the word that /random takes, such as npc
            typed = headings.GENERATORS[typed].headings[0]
        heading = next((each for each in world.sections if fold(each) == fold(typed)), typed)
        if not headings.is_table(heading):
            raise NotAllowed(f"“{heading}” is no generator.")
        old, changed = world.bodies.get(heading, ""), {} if self.remove else self._copied(turn, heading)
        if self.remove and not old:
            raise NotAllowed(f"This campaign has no {heading} of its own.")
        body = changed.get(heading, "")
        if body and (self.add or self.existing == "both"):
            body = joined_lists(heading, old, body)
        else:
            Guard(self.seen, self.existing).confirm(
                "text", old.strip(), f"Someone changed {heading} meanwhile. Replace it?"
            )
        whole = world.bodies | (changed := changed | {heading: body})
        if sum(map(len, whole.values())) > MAX_CHARACTERS or len(whole) > MAX_SECTIONS:
            raise NotAllowed(f"A world holds at most {MAX_CHARACTERS:,} characters, under {MAX_SECTIONS:,} headings.")
        keep_tables(turn)
        turn.record(WorldKept(changed, removed=tuple(each for each in changed if not changed[each])))
        if table := sections.table_of(Section(heading, body), COLLECTION):
            turn.remarks.append(f"It has {plural(len(table.rows), 'row')}.")

    def _copied(self, turn: Turn, heading: str) -> dict[str, str]:
        """The table, and those that it rolls on, so that the campaign needs the library no more."""
        shelf, held = turn.shelf, turn.shelf.world.bodies
        if not self.from_:
            return copied(heading, _as_typed(heading, self.text), shelf, held, stays=COLLECTION)
        if fold(self.from_) not in map(fold, shelf.worlds.names()):
            return copied(heading, shelf.find(self.from_), shelf, held, stays=COLLECTION)
        shelf = shelf.in_world(shelf.as_edited(shelf.worlds.find(self.from_)).bodies)
        if not (first := shelf.world.table(heading)):
            raise NotAllowed(f"{self.from_} has no {heading}.")
        return copied(heading, first, shelf, held)


def _as_typed(heading: str, text: str) -> Table:
    """Every line is a result, unless they make a Markdown table. A lone line holds its results between semicolons."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and not lines[0].startswith("- "):
        lines = lines[0].split(";")
    if not (len(lines) > 1 and all(line.startswith("|") for line in lines[-2:])):
        text = sections.as_list([result for line in lines for result in sections.items(line)])
    if table := sections.table_of(Section(heading, text), COLLECTION):
        return table
    raise NotUnderstood("Give the results, or from= with a world or a table.")


def joined_lists(heading: str, *bodies: str) -> str:
    """Every result of these, once. A single list keeps its odds."""
    if len(different := set(filter(None, bodies))) == 1:
        return different.pop()
    tables = (sections.table_of(Section(heading, body), COLLECTION) for body in bodies)
    return sections.as_list(list(dict.fromkeys(row.text for table in tables if table for row in table.rows)))
