"""The book and the character sheet: each one HTML file that needs nothing else and holds no script."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from rfyd.campaign.story.view import View
from rfyd.engine.notebook import KINDS, PAGE_KINDS
from rfyd.export import outline
from rfyd.export.book_links import BookLinks
from rfyd.export.manuscript import Manuscript
from rfyd.export.passages import parts
from rfyd.export.picture_data import PictureData
from rfyd.export.printed_sheet import Sheet, blank, filled
from rfyd.wording.detail import Detail

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _templates() -> "Environment":
    from rfyd.templating import templates_of  # only these two exports pay for Jinja's import

    templates = templates_of("rfyd.export")
    templates.keep_trailing_newline = True
    templates.filters.update(parts=parts)
    return templates


def book(manuscript: Manuscript, detail: Detail) -> Iterator[str]:
    # The letters to a line on the cover: enough for the title's longest word, and for the whole of it in four lines.
    letters = min(24, max(8, len(manuscript.title) // 4, *map(len, manuscript.title.split())))
    template, pictures = _templates().get_template("book.html"), PictureData(manuscript.pictures)
    story = outline.Story(manuscript, detail)
    stream = template.stream(
        story=story,
        sections=_chapters(story),
        words=outline,
        links=BookLinks(manuscript, pictures),
        headings={kind: KINDS[kind].heading for kind in PAGE_KINDS},
        letters=letters,
        cover=pictures.address(manuscript.cover),
        drawn=manuscript.map(),
    )
    stream.enable_buffering(1_000)
    return pictures.filled_in(stream)


def _chapters(story: outline.Story) -> list[outline.Section]:
    """Of the mechanics before the first scene, a book keeps what was played, and not the setting up."""
    told = [section for section in story.sections if section.told]
    for untold in (story.setup, *story.sections[:1]):
        if untold and not untold.told and (played := outline.Section(story.manuscript.chapters[0], "play")).told:
            return [played, *told]
    return told


def sheets(campaign: str, view: View, who: str) -> Iterator[str]:
    """One character's sheet, or with no name a page for each hero who is in play."""
    state, filled_in, pictures = view.state, [], PictureData(view.pictures)
    heroes = [each for each in state.characters if each.kind == "hero"]
    chosen = [] if who else [hero for hero in heroes if hero.in_play] or heroes
    for character in chosen or [state.find(who)]:
        sheet, page = filled(campaign, state, character), view.notebook.named(character.name, "character")
        sheet.portrait = pictures.address(page.picture) if page else None
        filled_in.append(sheet)
    return pictures.filled_in([_sheets(filled_in)])


def blank_sheet() -> str:
    return _sheets([blank()])


def _sheets(pages: list[Sheet]) -> str:
    return _templates().get_template("sheet.html").render(sheets=pages)
