"""The campaign as a Lonelog file: notation in code fences, with the prose between."""

from collections import deque
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rfyd.campaign.story.log import apply_events
from rfyd.engine import Entry, lonelog
from rfyd.engine.notebook import Page
from rfyd.engine.state import CATEGORIES, Character, State
from rfyd.export.adventure_parts import Part
from rfyd.export.escaping import contained, front_matter, literal
from rfyd.export.lonelog_names import LastNames
from rfyd.export.manuscript import HOST, Chapter, Manuscript, day, state_after
from rfyd.export.markdown import beat_line, part_facts
from rfyd.export.outline import byline, scores
from rfyd.export.passages import passages
from rfyd.rules.editing.edits import editors_of
from rfyd.rules.notebook.pages import page_tag
from rfyd.rules.notebook.threads import thread_tag
from rfyd.wording.detail import Detail
from rfyd.wording.entries import signature
from rfyd.wording.sheet import items


class _Block(NamedTuple):
    text: str
    fenced: bool = False


def write(manuscript: Manuscript, detail: Detail) -> Iterator[str]:
    """The notation is a record, so `play` has all of it."""
    world = manuscript.state.world
    fields: dict[str, str | int | list[str]] = {
        "title": manuscript.title,
        "ruleset": "Rocks Fall You Die",
        "genre": world.genre,
        "setting": world.setting,
        "player": ", ".join(manuscript.players),
        "pcs": ", ".join(character.name for character in manuscript.state.characters),
        "start_date": manuscript.started,
        "last_update": manuscript.updated,
        "tools": "rfyd",
        "notes": world.premise,
    }
    yield f"{front_matter(fields)}\n\n# {literal(manuscript.title)}"
    for fenced, blocks in groupby(_Writer(manuscript, detail == "story").blocks(), lambda block: block.fenced):
        text = "\n\n".join(block.text for block in blocks)
        yield f"\n\n```\n{text}\n```" if fenced else f"\n\n{text}"
    yield "\n"


class _Writer:
    """Walks the state along with the journal, since a tag's type depends on who is a monster just then."""

    def __init__(self, manuscript: Manuscript, story_only: bool) -> None:
        self.manuscript, self.story_only = manuscript, story_only
        self.state: State = state_after(manuscript.earlier)
        self.fighting, self.player = False, ""
        self.part: Part | None = None
        entries = (entry for chapter in manuscript.chapters for entry in chapter.entries())
        self.names = LastNames(event for entry in entries for event in entry.events)

    def blocks(self) -> Iterator[_Block]:
        sittings = groupby(self.manuscript.chapters, lambda chapter: day(chapter.opening.at))
        for number, (date, chapters) in enumerate(sittings, 1):
            yield _Block(f"## Session {number}\n*Date: {date}*")
            for chapter in chapters:
                yield from self.chapter(chapter)
        if self.fighting:
            yield _Block("[/COMBAT]", fenced=True)
        if not self.story_only and (lines := _closing_tags(self.state, self.manuscript.pages_of("person"))):
            yield from (_Block("## Where things stand"), _Block("\n".join(lines), fenced=True))

    def chapter(self, chapter: Chapter) -> Iterator[_Block]:
        if (part := chapter.part) and part is not self.part:  # no heading, since a session may hold several
            self.part = part
            yield _Block(f"**{literal(part.title)}**\n\n{part_facts(part)}".strip())
        if scene := chapter.scene:
            yield _Block(f"### S{scene.number} *{literal(scene.location) or f'Scene {scene.number}'}*")
        unwritten = deque(chapter.entries())
        for passage in passages(list(unwritten)):
            # A roll's notation comes before the prose that describes its outcome.
            while unwritten and unwritten[0].number <= passage.told_by:
                yield from self.notation(unwritten.popleft())
            yield from (_Block(contained(text)) for text in passage.prose)
            if signed := byline(self.manuscript, passage):
                yield _Block(f"*— {literal(signed)}*")
            if self.story_only:  # otherwise the notation tells them
                yield from (_Block(beat_line(beat, story_only=True)) for beat in passage.beats)
        for entry in unwritten:
            yield from self.notation(entry)

    def notation(self, entry: Entry) -> Iterator[_Block]:
        if not self.story_only and (lines := list(self.lines(entry))):
            player = signature(entry.author or HOST, editors_of(entry), HOST)
            if self.manuscript.players and self.player != player:
                self.player = player
                lines.insert(0, lonelog.note(player, "player"))
            yield _Block("\n".join(lines), fenced=True)

    def lines(self, entry: Entry) -> Iterator[str]:
        for event in entry.events:
            apply_events(self.state, (event,))
            fighting = any(monster.status == "active" for monster in self.state.monsters)
            if fighting and not self.fighting:
                yield "[COMBAT]"
            yield from self.names.in_lines(event, event.lonelog_lines(self.state))
            if self.fighting and not fighting:
                yield "[/COMBAT]"
            self.fighting = fighting


def _sheet(character: Character, state: State) -> str:
    values = [
        f"HP {character.hp}/{character.max_hp}",
        f"AP {character.ap}/{character.max_ap}" if character.max_ap else "",
    ]
    if character.kind == "hero":
        values += [f"Level {character.level}", *(f"{name} {score}" for name, score, _ in scores(character, state))]
        values.append(f"Wealth {character.purchase_power or 'depleted'}")
    values += [f"{lonelog.value(name)} {die or 'depleted'}" for name, die in character.supplies.items()]
    values += [f"{lonelog.value(track.name)} {track.points}/{track.size}" for track in character.tracks]
    lists = {kind: items(character) if kind == "item" else character.traits(kind) for kind in CATEGORIES}
    values += [lonelog.category(name, each) for name, each in lists.items()]
    return lonelog.tag("PC", character.name, *values, "" if character.status == "active" else character.status)


def _closing_tags(state: State, cast: list[Page]) -> list[str]:
    """The sheets, the cast and the threads as they stand."""
    sheets = [_sheet(character, state) for character in state.characters]
    resources = ["[RESOURCES]", *sheets, "[/RESOURCES]"] if sheets else []
    return resources + [page_tag("person", npc.name, npc.notes) for npc in cast] + list(map(thread_tag, state.threads))
