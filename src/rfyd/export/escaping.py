"""Putting a player's words into a Markdown file, so that they break nothing around them."""

import json
import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rfyd.engine.pictures import PICTURE_ADDRESS
from rfyd.export.prose_spans import Edit, Image, edited, spans, trimmed
from rfyd.names import one_line
from rfyd.wording.prose import PLAIN, block_parser

# Beside CommonMark's marks, these are Obsidian's and GitHub's: $math$, #tags, %%comments%%, ==highlights==, [[links]].
_MARK = re.compile(
    r"[\\`*~|$#]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\](?=[(\[:])|\[(?=[\[^!])|(?<=\[)\[|%(?=%)|(?<=%)%|=(?==)"
    r"|^[-+>=\[]"
)
_MARK_WITHIN = re.compile(rf"{_MARK.pattern}|[\[\]]|^[(%:]|[!%&]$")
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s|$)")
# Escapes, code spans and autolinks are matched only to be passed over.
_RUNAWAY = re.compile(
    r"\\.|(?P<ticks>`++)(?:.*?(?<!`)(?P=ticks)(?!`))?|<(?:https?://|mailto:)[^\s<>]*>|<[\w.+-]+@[\w.-]+>"
    r"|(?P<tag><(?=[A-Za-z/!?]))|(?P<pair>%%+|\$\$+)|(?P<definition>(?<!\])\](?=:))",
    re.DOTALL,
)
_reader = MarkdownIt("js-default", {"html": True})  # reads raw HTML, as GitHub and Obsidian do


def literal(text: str, marks: re.Pattern[str] = _MARK) -> str:
    """Plain text, such as a name, on one line and with all Markdown syntax escaped."""
    return _NUMBERED.sub(r"\1\\\2", marks.sub(r"\\\g<0>", one_line(text))).replace("<", "&lt;")


def literal_within(text: str) -> str:
    """The same for a place within prose, whose own marks it must not pair with."""
    return literal(text, _MARK_WITHIN).replace(r"\|", "&#124;")  # even an escaped bar can start a table


def picture_in_words(image: Image, source: str) -> str:
    """For where a picture cannot be shown."""
    words = f"(Picture: {caption})" if (caption := literal_within(image.caption)) else "(A picture)"
    return f"\\{words}" if source.endswith("]", 0, image.start) else words  # or else it would be a link's address


def front_matter(fields: dict[str, str | int | list[str]]) -> str:
    """YAML, of which JSON's strings and lists are a part. Blank fields are left out."""
    values = {key: one_line(json.dumps(value, ensure_ascii=False)) for key, value in fields.items() if value}
    return re.sub("[\ufffe\uffff]", "\ufffd", "\n".join(["---", *(f"{k}: {v}" for k, v in values.items()), "---"]))


def contained(markdown: str) -> str:
    """The player's Markdown, changed only so that it reads as in the journal and ends where the entry ends."""
    if PLAIN.fullmatch(markdown) and "%%" not in markdown and "$$" not in markdown:
        return markdown
    source = _without_pictures(trimmed(markdown)).split("\n")
    lines: list[str | None] = [*source]
    tokens = block_parser.parse("\n".join(source) + "\n")
    for at, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type in ("paragraph_open", "tr_open"):
            rows = _defused("\n".join(source[start:end])).split("\n")
            lines[start:end] = [*map(_broken, rows[:-1]), rows[-1]]
        elif token.type == "heading_open":
            lines[start:end] = [_heading(source[start], token, tokens[at + 1].content), *[None] * (end - start - 1)]
        elif token.type == "hr" and not token.level:
            lines[start] = "* * *"  # some readers take --- for the start of more front matter
        elif token.type == "fence" and not token.level and token.content.count("\n") == end - start - 1:
            lines.append(token.markup)
    text = "\n".join(line for line in lines if line is not None)
    return text.replace("<", "&lt;") if _holds_html(text) else text


def _without_pictures(source: str) -> str:
    images = (span for span in spans(source) if isinstance(span, Image)) if "![" in source else ()
    pictures = (image for image in images if PICTURE_ADDRESS.fullmatch(image.address))
    return edited(source, (Edit(each.start, each.end, picture_in_words(each, source)) for each in pictures))


def _broken(line: str) -> str:
    """Two spaces, or a backslash, keep a line break that GitHub would otherwise run together."""
    backslashes = len(line) - len(line.rstrip("\\"))
    return line if backslashes % 2 else line.rstrip(" ") + "  "


def _heading(line: str, heading: Token, words: str) -> str:
    marks = "#" * int(heading.tag[1])  # the parser has demoted it
    if heading.markup.startswith("#"):
        return _defused(line.replace(heading.markup, marks, 1))
    before = line[: line.rfind(words.split("\n")[0].strip())]  # the marks of a quote or a list that holds it
    return f"{before}{marks} {_defused(one_line(words))}"


def _defused(text: str) -> str:
    def defuse(found: re.Match[str]) -> str:
        if found["pair"] or found["definition"]:
            return "".join(f"\\{mark}" for mark in found[0])
        return "&lt;" if found["tag"] else found[0]

    return _RUNAWAY.sub(defuse, text)


def _holds_html(markdown: str) -> bool:
    """A table's bar or a link's address can cut what looked like a code span, and leave a tag outside it."""
    tokens = _reader.parse(markdown) if re.search("<[A-Za-z/!?]", markdown) else []
    return any(each.type.startswith("html") for token in tokens for each in (token, *(token.children or ())))
