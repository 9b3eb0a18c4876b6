"""The player's Markdown as HTML. Every page that shows prose renders it here."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, takewhile, zip_longest
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup

from rfyd.engine.pictures import PICTURE_ADDRESS
from rfyd.wording.mentions import NOW, Mention, Names

# One line that starts as a sentence does and holds no mark. Most entries are such, and need no parser.
PLAIN = re.compile(r"""(?:[^\W\d_]|["'“‘])[^\\`*_\[\]<&~\x00-\x1f]*(?<!\s)""")
MAX_BRACKETS = 2_000  # an entry with more has no links: looking for them would take seconds
MAX_PADDING = 100  # empty cells that any table may be given; a larger one may be given as many as it has
LONG, LONG_LAYOUTS_KEPT = 2_000, 64  # a text of more characters is parsed once, and not for every page that shows it
_SLOT = "\0"  # the parser lets no NUL through
_WIKI_LINK = re.compile(r"\[\[[^\[\]\\`*_~]+\]\]")
_LIVE = re.compile(r"https?://|mailto:", re.IGNORECASE)


class Links(NamedTuple):
    """How prose reaches the notebook: `to_page` gives a mention's HTML, and `picture` a hash's address, if any."""

    names: Names
    to_page: Callable[[Mention], Markup]
    picture: Callable[[str], str | None]


UNLINKED = Links(Names(), lambda mention: Markup.escape(mention.label), lambda hash: None)


def _tame(state: StateCore) -> None:
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + 3)}"
        if token.type == "heading_open":  # to a screen reader, any size comes just under the scene's own heading
            token.attrs["aria-level"] = "3"
        if style := token.attrs.pop("style", None):  # a table column's alignment
            token.attrs["class"] = str(style).replace("text-align:", "align-")
        if token.children:
            token.children = _without_images(token.children)


def _without_images(tokens: list[Token]) -> list[Token]:
    """An image from elsewhere becomes a link to it, or only its words where it is inside a link already."""
    kept: list[Token] = []
    opened: Token | None = None
    for token in tokens:
        if token.type == "link_open":
            opened, token.hidden = token, not _LIVE.match(str(token.attrs["href"]))  # then it is only its words
        elif token.type == "link_close" and opened:
            token.hidden, opened = opened.hidden, None
        if token.type == "image" and not PICTURE_ADDRESS.fullmatch(str(token.attrs["src"])):
            address = str(token.attrs["src"])
            words = Token("text", "", 0, content=token.content or address)
            link = [Token("link_open", "a", 1, attrs={"href": address}), words, Token("link_close", "a", -1)]
            kept += link if address and not opened else [words]
        else:
            kept.append(token)
    return kept


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_LIVE.match(url) or PICTURE_ADDRESS.fullmatch(url))


def _table_unless_ragged(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The parser pads short rows, so a few bytes can make a huge table. Such a one stays the lines that it is."""
    if start < state.env.get("ragged_until", 0) or not table(state, start, end, True):
        return False
    typed = padding = columns = 0
    for line in takewhile(lambda line: not state.isEmpty(line), range(start, end)):
        cells = state.src[state.bMarks[line] : state.eMarks[line]].strip("| ").count("|") + 1
        columns = columns or cells
        typed, padding = typed + cells, padding + max(0, columns - cells)
        if padding > max(typed, MAX_PADDING):
            state.env["ragged_until"] = line
            return False
    return silent or table(state, start, end, False)


def new_parser(*without: str) -> MarkdownIt:
    # A line such as `[aside]: hush` would vanish as a link's definition, so there are none.
    made = _Parser("js-default", {"breaks": True}).disable(["reference", *without])
    made.block.ruler.at("table", _table_unless_ragged, {"alt": ["paragraph", "reference"]})
    made.core.ruler.push("tame", _tame)
    return made


parser, _linkless, block_parser = new_parser(), new_parser("link", "image"), new_parser("inline")


def _tokens(markdown: str) -> list[Token]:
    tokens = (parser if markdown.count("[") <= MAX_BRACKETS else _linkless).parse(markdown)
    if any(token.level >= parser.options["maxNesting"] - 1 for token in tokens):  # the parser dropped what lay deeper
        return [Token("code_block", "code", 0, content=markdown.replace(_SLOT, "\ufffd"), block=True)]
    return tokens


def render(markdown: str, links: Links = UNLINKED, entry: int = NOW) -> Markup:
    """Raw HTML stays text, only http, https and mailto links are live, and only the campaign's pictures are shown.

    Headings start at h4. A table's cells have the class `align-left`, `align-center` or `align-right`.
    `entry` says when it was written, since a name may have passed to another page.
    """
    linked = set[object]()
    if PLAIN.fullmatch(markdown):
        return Markup(f"<p>{_with_links(markdown, links, entry, linked)}</p>\n")
    pieces, slots = (_kept_layout if len(markdown) > LONG else _layout)(markdown)
    filled = (
        _with_links(slot, links, entry, linked) if isinstance(slot, str) else _picture(slot, links) for slot in slots
    )
    return Markup("".join(chain.from_iterable(zip_longest(pieces, filled, fillvalue=""))))


def _layout(markdown: str) -> tuple[list[str], list[str | Token]]:
    """The pieces of HTML that depend on the Markdown alone, and the text or the picture that follows each."""
    tokens, slots = _tokens(markdown), list[str | Token]()
    for block in tokens:
        depth = 0  # of ordinary links, within which nothing else can be one
        for token in block.children or ():
            depth += token.nesting if token.tag == "a" else 0
            if token.type == "image" or (token.type == "text" and not depth):
                slots.append(token if token.type == "image" else token.content)
                token.type, token.content = "html_inline", _SLOT
    return parser.renderer.render(tokens, parser.options, {}).split(_SLOT), slots


_kept_layout = lru_cache(LONG_LAYOUTS_KEPT)(_layout)


def _with_links(text: str, links: Links, entry: int, linked: set[object]) -> str:
    """The text as HTML. So that prose still reads like a book, a name links by itself only once in an entry."""
    parts, done = [], 0
    for mention in links.names.mentions(text, entry):
        if mention.explicit or mention.pages not in linked:
            parts += [escapeHtml(text[done : mention.start]), links.to_page(mention)]
            done = mention.end
        linked.add(mention.pages)
    return "".join([*parts, escapeHtml(text[done:])])


def _picture(image: Token, links: Links) -> str:
    caption = "".join(each.content for each in image.children or ())
    if not (address := links.picture(str(image.attrs["src"]).partition(":")[2])):
        return Markup("<em>[{}]</em>").format(f"Picture: {caption}" if caption else "A picture")
    below = Markup('<span class="caption" aria-hidden="true">{}</span>').format(caption) if caption else ""
    shown = Markup('<span class="picture"><img src="{}" alt="{}" loading="lazy">{}</span>')
    return shown.format(address, caption or "A picture", below)


def is_sentence(markdown: str) -> bool:
    """Whether this is one paragraph with no loose mark, so that it reads the same with another run on after it."""
    if PLAIN.fullmatch(markdown):
        return True
    tokens = _tokens(markdown)
    if [token.type for token in tokens] != ["paragraph_open", "inline", "paragraph_close"]:
        return False
    texts = (_WIKI_LINK.sub("", each.content) for each in tokens[1].children or () if each.type == "text")
    return not any(re.search(r"[\\`*_\[\]~|]", text) for text in texts)
