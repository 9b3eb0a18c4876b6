"""The book's links and pictures, and the index that its links add up to."""

from collections import defaultdict
from typing import NamedTuple

from markupsafe import Markup

from rfyd.campaign.story.notebook.search import alphabetical
from rfyd.engine.notebook import KINDS, Page
from rfyd.engine.pictures import picture_markdown
from rfyd.export.manuscript import Manuscript
from rfyd.export.outline import Section
from rfyd.export.picture_data import PictureData
from rfyd.wording.mentions import NOW, Mention
from rfyd.wording.prose import Links, render


class IndexLine(NamedTuple):
    """`chapters` has the label of each chapter that mentions the page, by the chapter's id."""

    page: Page
    chapters: dict[str, str]


class BookLinks:
    """It notes each mention as the chapters are written, so the index must come after them."""

    def __init__(self, manuscript: Manuscript, pictures: PictureData) -> None:
        self._manuscript = manuscript
        self._links = Links(manuscript.names, self._to_page, pictures.address)
        self._chapter: dict[str, str] = {}
        self._mentions: dict[str, dict[str, str]] = defaultdict(dict)

    def enter(self, section: Section | None = None, id: str = "") -> str:
        """What follows is in this chapter, or in none. It gives no text, so a template can call it anywhere."""
        scene = section and section.scene
        self._chapter = {id: str(scene.number) if scene else section.heading.title} if section else {}
        for mention in self._manuscript.names.mentions(scene.location, section.opening) if section and scene else ():
            self._to_page(mention)
        return ""

    def prose(self, markdown: str, entry: int = NOW) -> Markup:
        return render(markdown, self._links, entry)

    def picture_of(self, page: Page) -> Markup:
        return self.prose(picture_markdown(page.picture, page.caption)) if page.picture else Markup()

    def _to_page(self, mention: Mention) -> Markup:
        for page in mention.pages:
            self._mentions[page.id].update(self._chapter)
        if not mention.pages:
            return Markup.escape(mention.label)
        return Markup('<a class="mention" href="#page-{}">{}</a>').format(mention.pages[0].id, mention.label)

    def index(self) -> list[IndexLine]:
        pages = (page for page in self._manuscript.pages if KINDS[page.kind].indexed)
        in_order = sorted(pages, key=lambda page: alphabetical(page.name))
        return [IndexLine(page, self._mentions[page.id]) for page in in_order]
