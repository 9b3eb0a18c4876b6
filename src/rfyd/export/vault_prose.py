"""A player's prose for Obsidian: mentions become links, pictures are embedded, and nothing else reads as either."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rfyd.engine.pictures import PICTURE_ADDRESS
from rfyd.export.escaping import contained, literal_within, picture_in_words
from rfyd.export.prose_spans import Edit, Image, Words, edited, spans, trimmed
from rfyd.names import one_line
from rfyd.wording.mentions import Mention, Names

# A link's label has no escapes, so a sign that would end it or hide it takes its full-width form.
_UNFIT_IN_LABEL = re.compile(r"[\[\]|<>\\`*~$]|%%+")
_TO_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_TABLE_RULE = re.compile(r"[|: \t]*(-)[-|: \t]*")
_SIGN = re.compile(r"[\[\]\\`!(|]")


def wiki_link(title: str, label: str, bar: str = "|") -> str:
    label = _UNFIT_IN_LABEL.sub(lambda found: found[0].translate(_TO_FULL_WIDTH), one_line(label))
    return f"[[{title}]]" if label in ("", title) else f"[[{title}{bar}{label}]]"


def _anchor(heading: str) -> str:
    """Obsidian finds a heading without its signs."""
    words = one_line(re.sub(r"[#^:]", " ", _UNFIT_IN_LABEL.sub(" ", heading)))
    return f"#{words}" if words else ""


class VaultProse(NamedTuple):
    """`titles` has each page's note by its id, and `picture_file` gives the file for a hash, if there is one."""

    names: Names
    titles: dict[str, str]
    picture_file: Callable[[str], str | None]

    def write(self, markdown: str, entry: int) -> str:
        source, linked = trimmed(markdown), set[str]()
        edits: list[Edit] = []
        for span in spans(source):
            if isinstance(span, Image):
                edits.append(Edit(span.start, span.end, self._image(span, source)))
            else:
                links = [] if span.in_link else list(self._links(span, entry, linked))
                edits += sorted([*links, *_escapes(span, source, links)])
        return contained(edited(source, edits))

    def _links(self, words: Words, entry: int, linked: set[str]) -> Iterator[Edit]:
        """Each page's first mention only. A link to no page becomes its words."""
        for mention in self.names.mentions(words.text, entry):
            if not mention.pages:
                text = literal_within(mention.label)
            elif mention.explicit or mention.pages[0].id not in linked:
                mention, id = _with_its_bracket(mention, words.text), mention.pages[0].id
                text = wiki_link(
                    self.titles[id] + _anchor(mention.heading),
                    mention.label,
                    r"\|" if words.block in ("th", "td") else "|",
                )
                linked.add(id)
            else:
                continue
            yield Edit(words.places[mention.start], words.places[mention.end], text)

    def _image(self, image: Image, source: str) -> str:
        caption, typed = literal_within(image.caption), source[image.start : image.end]
        if not image.address:
            return caption
        if not (ours := PICTURE_ADDRESS.fullmatch(image.address)):
            return f"![{caption}](<{image.address}>)" if typed.count("[") > 1 else typed
        if not (file := self.picture_file(ours[1])):
            return picture_in_words(image, source)
        gap = "\n" if image.block == "p" else " "  # a heading or a cell is one line
        return f"![[{file}]]{gap}*{caption}*" if caption else f"![[{file}]]"


def _with_its_bracket(mention: Mention, text: str) -> Mention:
    """A mention ends with its last word, which leaves out the end of `Box [old]`."""
    if mention.label.count("[") > mention.label.count("]") and text.startswith("]", mention.end):
        return mention._replace(end=mention.end + 1, label=f"{mention.label}]")
    return mention


def _escapes(words: Words, source: str, links: list[Edit]) -> Iterator[Edit]:
    """For each sign that is text in the journal, but in Obsidian would make a link or spoil one of these."""
    rule = _TABLE_RULE.fullmatch(words.text) if words.block not in ("th", "td") and "|" in words.text else None
    if rule:  # the bar of a link in the line above could make this line a table's
        yield Edit(words.places[rule.start(1)], words.places[rule.end(1)], r"\-")
    starts, ends = {link.start for link in links}, {link.end for link in links}
    replaced = {place for link in links for place in range(link.start, link.end)}
    for found in _SIGN.finditer(words.text):
        sign, start, end = found[0], words.places[found.start()], words.places[found.end()]
        if sign == "|" and start not in replaced and words.block.startswith("h"):  # or its underline may make a table
            yield Edit(start, end, "&#124;")
        if start in replaced or source[start:end] != sign:  # it may be escaped already
            continue
        if (
            sign in "\\`"
            or (sign in "[]" and words.in_link)
            or (sign in "[]!" and end in starts)
            or (sign in "[](" and start in ends)
            or (sign == "[" and "[[" in source[max(0, start - 1) : end + 1])
            or (sign == "]" and source.startswith(("(", "!["), end))
        ):
            yield Edit(start, end, f"\\{sign}")
