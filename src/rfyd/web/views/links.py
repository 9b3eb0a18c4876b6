"""The player's words as HTML, with links to the notebook's pages and with the campaign's pictures."""

from urllib.parse import urlencode

from markupsafe import Markup

from rfyd.web.urls import campaign_url
from rfyd.wording import prose
from rfyd.wording.mentions import NOW, Mention, Names, Target

_TO_PAGE = Markup('<a class="mention" href="?page={ids}" data-page="{ids}">{label}</a>')
_TO_NEW_PAGE = Markup(
    '<a class="mention missing" href="#" data-dialog="page?{query}" aria-haspopup="dialog" '
    'title="Make this page">{label}</a>'
)


def link_to(mention: Mention) -> Markup:
    """A name that several pages share leads to the first, which offers the others."""
    if not mention.pages:
        return _TO_NEW_PAGE.format(query=urlencode({"name": mention.name}), label=mention.label)
    return _TO_PAGE.format(ids=",".join(page.id for page in mention.pages), label=mention.label)


def with_reachable_tables(html: Markup) -> Markup:
    """A wide table scrolls by itself, so the keyboard must be able to reach it."""
    return Markup(str(html).replace("<table>", '<table tabindex="0">'))


class Linker:
    """`entry` says when a text was written, since a name may have passed to another page."""

    def __init__(self, campaign: str, names: Names) -> None:
        self.names, self._pictures = names, f"{campaign_url(campaign)}/pictures/"
        self._linked = set[tuple[int, tuple[Target, ...]]]()

    def picture(self, hash: str) -> str:
        return self._pictures + hash

    def prose(self, markdown: str, entry: int = NOW) -> Markup:
        links = prose.Links(self.names, link_to, self.picture)
        return with_reachable_tables(prose.render(markdown, links, entry))

    def line(self, text: str, entry: int = NOW) -> Markup:
        """Plain text, such as a heading. To keep it quiet, the party is not linked, nor a page twice in an entry."""
        parts: list[str] = []
        done = 0
        for mention in self.names.mentions(text, entry):
            is_repeat = entry != NOW and (entry, mention.pages) in self._linked
            if mention.explicit or (not is_repeat and any(page.kind != "character" for page in mention.pages)):
                self._linked.add((entry, mention.pages))
                parts += [text[done : mention.start], link_to(mention)]
                done = mention.end
        return Markup().join([*parts, text[done:]])
