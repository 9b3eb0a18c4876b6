"""Scenes as a post for a forum, in Markdown or BBCode: the story alone, with no front matter, sheets or lists."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rfyd.export.escaping import contained, literal
from rfyd.export.manuscript import Manuscript
from rfyd.export.markdown import MarkdownWriter, part_facts
from rfyd.export.outline import Story
from rfyd.wording.detail import Detail
from rfyd.wording.mentions import NOW

# A code span is matched only to be passed over.
_PAGE_LINK = re.compile(r"`[^`]*`|\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]+))?\]\]")
_TAGS = {"strong": "b", "em": "i", "s": "s", "blockquote": "quote", "bullet_list": "list", "ordered_list": "list"}
_MARKS = {
    "ordered_list_open": "[list=1]",
    "list_item_open": "[*]",
    "heading_open": "[b]",
    "heading_close": "[/b]\n\n",
    "paragraph_close": "\n\n",
    "blockquote_close": "[/quote]\n\n",
    "softbreak": "\n",
    "hardbreak": "\n",
    "hr": "* * *\n\n",
    "th_close": " | ",
    "td_close": " | ",
    "tr_close": "\n",
}
_reader = MarkdownIt("js-default").disable("reference")


class _Post(MarkdownWriter):
    def prose(self, markdown: str, entry: int = NOW) -> str:
        """A forum has no pages to link to."""
        return contained(_PAGE_LINK.sub(lambda found: found[2] or found[1] or found[0], markdown))

    def body(self) -> Iterator[str]:
        earlier = {chapter.part for chapter in self.story.manuscript.earlier}
        for part, sections in self.story.parts():
            if part and part not in earlier:
                yield from (f"## {literal(part.title)}", part_facts(part))
            for section in sections:
                yield from self.section(section, 3)
        yield from self.epilogues()


def markdown(manuscript: Manuscript, detail: Detail) -> Iterator[str]:
    blocks = filter(None, _Post(Story(manuscript, detail)).body())
    return (f"\n{block}\n" if at else f"{block}\n" for at, block in enumerate(blocks))


def bbcode(manuscript: Manuscript, detail: Detail) -> Iterator[str]:
    for at, block in enumerate(markdown(manuscript, detail)):
        text = re.sub(r"\n+(?=\[/(?:quote|list)\])|(?<=\n)\n(?=\[\*\])", "", "".join(_coded(_reader.parse(block))))
        yield f"\n{text.strip()}\n" if at else f"{text.strip()}\n"


def _inert(text: str) -> str:
    """BBCode has no escape that forums share, but none reads a tag that starts with a zero-width space."""
    return text.replace("[", "[\u200b")


def _coded(tokens: Iterable[Token]) -> Iterator[str]:
    live = False
    for token in tokens:
        tag = _TAGS.get(token.type.rpartition("_")[0])
        if token.type in _MARKS:
            yield _MARKS[token.type]
        elif tag:
            yield f"[{tag}]" if token.nesting > 0 else f"[/{tag}]"
        elif token.type == "link_open":
            address = str(token.attrs["href"])
            live = address.lower().startswith(("http://", "https://", "mailto:"))
            yield f"[url={quote(address, safe='%/:?#@&=+,;')}]" if live else ""
        elif token.type == "link_close":
            yield "[/url]" if live else ""
        elif token.type in ("fence", "code_block"):
            yield f"[code]{_inert(token.content.rstrip())}[/code]\n\n"
        elif token.children:
            yield from _coded(token.children)
        else:
            yield _inert(token.content)
