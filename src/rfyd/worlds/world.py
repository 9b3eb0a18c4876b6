"""A world, read from its Markdown file and written back as one."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import fold, one_line, shorten
from rfyd.tables import own_format, sections
from rfyd.tables.model import Table, tidy_name
from rfyd.tables.sections import Section
from rfyd.worlds import headings

MAX_CHARACTERS = 500_000
MAX_SECTIONS = 1_000
_FACT = re.compile(r"\s*(?:[-*+]\s+)?[*_]*([A-Za-z][A-Za-z _-]{0,30}?)[*_]*\s*[:=][*_]*\s*(.*)")


@dataclass(frozen=True)
class World:
    """`sections` go by their headings, in their usual spelling. `facts` are those at the top, such as the licence."""

    name: str
    about: str = ""
    sections: Mapping[str, Section] = field(default_factory=dict)
    facts: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, bodies: Mapping[str, str], about: str = "") -> "World":
        return cls(name, about, {heading: Section(heading, body) for heading, body in bodies.items()})

    @property
    def bodies(self) -> dict[str, str]:
        return {heading: section.body for heading, section in self.sections.items()}

    def table(self, name: str) -> Table | None:
        wanted = fold(headings.usual(name))
        for heading, section in self.sections.items():
            if fold(heading) == wanted and headings.is_table(heading):
                return _table_of(section, self.name)
        return None

    def tables(self) -> list[Table]:
        found = (_table_of(each, self.name) for heading, each in self.sections.items() if headings.is_table(heading))
        return [table for table in found if table]

    def parts(self, kind: str) -> dict[str, Section]:
        """Its pages, its monsters or its adventures, by name."""
        named = ((headings.named_part(heading), section) for heading, section in self.sections.items())
        return {name: section for (own, name), section in named if own == kind}

    def markdown(self) -> str:
        facts = ["---", *(f"{key}: {one_line(value)}" for key, value in self.facts.items()), "---"]
        head = "\n".join([*(facts if self.facts else ()), f"# {self.name}"])
        parts = (f"## {heading}\n\n{section.body.strip()}".strip() for heading, section in self.sections.items())
        return "\n\n".join(filter(None, (head, self.about, *parts))) + "\n"


_table_of = lru_cache(maxsize=512)(sections.table_of)


def read(text: str, name: str = "") -> World:
    """`name` serves where the text has no `# Title`. A mistake in a table is refused with its line."""
    if len(text) > MAX_CHARACTERS:
        raise NotAllowed(f"A world holds at most {MAX_CHARACTERS:,} characters, and this has {len(text):,}.")
    lines = re.split("\r\n?|\n", text.removeprefix("\ufeff"))
    facts, start = own_format.front_matter(lines)
    head, *found = sections.split("\n".join(lines[start:]), first_line=start + 1)
    before, *titled = sections.split(head.body, level=1)
    if len(found) > MAX_SECTIONS:
        raise NotAllowed(f"A world holds at most {MAX_SECTIONS:,} headings.")
    if not found:
        raise NotUnderstood("This is no world: it has no heading such as “## NPC Name”, with a list under it.")
    by_heading: dict[str, Section] = {}
    for section in found:
        heading = headings.usual(section.heading)
        if earlier := by_heading.get(fold(heading)):
            raise NotUnderstood(
                f"Line {section.line}: “{shorten(heading)}” is on line {earlier.line} too. Put them under one heading."
            )
        by_heading[fold(heading)] = section._replace(heading=heading)
    title = tidy_name(titled[0].heading if titled else name).replace("/", "-").strip()
    if not title:
        raise NotUnderstood("Line 1: A world starts with its name, as in “# The Glass Marsh”.")
    about = "\n\n".join(filter(None, (each.body.strip() for each in (before, *titled))))
    world = World(title, about, {each.heading: each for each in by_heading.values()}, facts)
    world.tables()
    return world


def facts_in(section: Section, keys: Iterable[str]) -> tuple[dict[str, tuple[str, int]], str]:
    """The section's first lines such as `Kind: faction`, each with its line, and the text that follows them."""
    known, found, lines = set(keys), dict[str, tuple[str, int]](), section.body.split("\n")
    for at, line in enumerate(lines):
        if (fact := _FACT.fullmatch(line)) and (key := fold(fact[1]).replace(" ", "_")) in known:
            found[key] = fact[2].strip(), section.line + at + 1
        elif line.strip():
            return found, "\n".join(lines[at:]).strip()
    return found, ""
