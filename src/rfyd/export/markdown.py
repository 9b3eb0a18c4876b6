"""The campaign as one Markdown file, for Obsidian and GitHub."""

from collections.abc import Iterator

from rfyd.engine import sentences
from rfyd.engine.notebook import KINDS, PAGE_KINDS
from rfyd.engine.pictures import without_pictures
from rfyd.engine.state import Character
from rfyd.export.adventure_parts import Beat, Part
from rfyd.export.escaping import contained, front_matter, literal
from rfyd.export.manuscript import Manuscript
from rfyd.export.outline import Section, Story, clock, house_rules, rank_and_points, scores, sheet_facts, world_facts
from rfyd.export.passages import Mechanics, Passage, parts
from rfyd.wording.detail import Detail
from rfyd.wording.mentions import NOW


def write(manuscript: Manuscript, detail: Detail) -> Iterator[str]:
    writer = MarkdownWriter(Story(manuscript, detail))
    yield writer.head()
    yield from (f"\n\n{block}" for block in writer.body() if block)
    yield "\n"


class MarkdownWriter:
    """Each part of a story as blocks of Markdown. The vault arranges the same parts as separate notes."""

    def __init__(self, story: Story) -> None:
        self.story = story

    def head(self) -> str:
        manuscript, state = self.story.manuscript, self.story.state
        fields: dict[str, str | int | list[str]] = {
            "title": manuscript.title,
            "genre": state.world.genre,
            "characters": [character.name for character in state.characters],
            "players": manuscript.players,
            "scenes": sum(bool(section.scene) for section in self.story.sections),
            "started": manuscript.started,
            "updated": manuscript.updated,
        }
        return f"{front_matter(fields)}\n\n# {literal(manuscript.title)}"

    def body(self) -> Iterator[str]:
        story = self.story
        yield from self.world()
        for part, sections in story.parts():
            yield from (f"## {literal(part.title)}", part_facts(part)) if part else ()
            yield from ("\n\n".join(self.section(section, 3 if part else 2)) for section in sections)
        yield from (*self.epilogues(), *self._lists(), *(self.section(story.setup) if story.setup else ()))

    def prose(self, markdown: str, entry: int = NOW) -> str:
        return contained(markdown)

    def world(self) -> Iterator[str]:
        state = self.story.state
        facts, assumptions = world_facts(state), state.world.assumptions
        if not self.story.story_only and (rules := house_rules(state)):
            facts.append(("House rules", "; ".join(rules)))
        if facts or assumptions:
            yield from ("## The world", _facts(facts))
        if assumptions:
            yield from ("What everyone assumes:", "\n".join(f"- {literal(each)}" for each in assumptions))

    def section(self, section: Section, level: int = 2) -> Iterator[str]:
        heading = section.heading
        yield f"{'#' * level} {literal(heading.title)}"
        if not self.story.story_only and (frame := sentences((heading.working, heading.result))):
            yield f"*{literal(frame)}*"
        for passage in section.passages():
            yield from self._passage(passage)

    def epilogues(self) -> Iterator[str]:
        if self.story.epilogues:
            yield "## Epilogues"
        for epilogue in self.story.epilogues:
            yield from (f"### {literal(epilogue.title)}", *self._passage(epilogue))

    def _passage(self, passage: Passage) -> Iterator[str]:
        if passage.kind == "sequel" and passage.prose:
            yield "* * *"
        yield from (self.prose(text, passage.told_by) for text in passage.prose)
        if passage.prose and (byline := self.story.byline(passage)):
            yield f"*— {literal(byline)}*"
        if passage.mechanics:
            yield "\n>\n".join(f"> {_line(each, self.story.player(each))}" for each in passage.mechanics)
        yield from (beat_line(beat, self.story.story_only) for beat in passage.beats)

    def _lists(self) -> Iterator[str]:
        story, state = self.story, self.story.state
        if state.characters:
            yield "## Characters"
        notes = {page.name: page.notes for page in story.manuscript.pages_of("character")}
        for character in state.characters:
            yield from self.sheet(character)
            if told := notes.get(character.name):
                yield _noted(character.name, [], told)
        for kind in PAGE_KINDS:
            if pages := story.manuscript.pages_of(kind):
                yield f"## {'Cast' if kind == 'person' else KINDS[kind].heading}"
                yield "\n".join(
                    _noted(page.name, ["gone" if page.status == "gone" else ""], page.notes) for page in pages
                )
        if state.threads:
            yield "## Threads"
            yield "\n".join(
                _noted(each.name, [each.status, "" if story.story_only else clock(each)], each.notes)
                for each in state.threads
            )

    def sheet(self, character: Character) -> Iterator[str]:
        yield f"### {literal(character.name)}{'' if character.status == 'active' else f' ({character.status})'}"
        if character.concept.strip():
            yield f"*{literal(character.concept)}*"
        if self.story.story_only:
            return
        yield f"{rank_and_points(character)}."
        if rows := scores(character, self.story.state):
            names, figures = [name for name, _, _ in rows], [f"{score} ({mod})" for _, score, mod in rows]
            yield "\n".join(f"| {' | '.join(row)} |" for row in (names, [":-:"] * len(rows), figures))
        yield _facts(sheet_facts(character))


def part_facts(part: Part) -> str:
    return _facts(part.facts)


def beat_line(beat: Beat, story_only: bool) -> str:
    figures = "" if story_only else beat.figures
    return " ".join(filter(None, [f"**{literal(beat.label)}**", figures, f"*{literal(beat.text)}*"]))


def _facts(facts: list[tuple[str, str]]) -> str:
    return "\n".join(f"- **{label}:** {literal(text)}" for label, text in facts)


def _line(mechanics: Mechanics, player: str) -> str:
    words = []
    for card in mechanics.cards:
        marks = {"idea": "*"} if card.kind == "note" else {"title": "**", "result": "**", "idea": "*"}
        words += [f"{marks.get(role, '')}{literal(text)}{marks.get(role, '')}" for role, text in parts(card)]
    return " ".join(words) + (f" ({literal(player)})" if player else "")


def _noted(name: str, asides: list[str], notes: str) -> str:
    aside = ", ".join(filter(None, asides))
    lines = [
        f"- **{literal(name)}**{f' ({aside})' if aside else ''}",
        *map(literal, without_pictures(notes).split("\n")),
    ]
    return "  \n  ".join(filter(None, lines))
