"""Where the parser finds words, links and images in a player's Markdown, so that an export can change only those."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from rfyd.wording.prose import MAX_BRACKETS, PLAIN, block_parser, new_parser


class Words(NamedTuple):
    """A stretch of text as it reads. Its character `n` was typed from `places[n]` up to `places[n + 1]`."""

    text: str
    places: list[int]
    block: str  # the tag of what holds it, such as p, h4 or td
    in_link: bool


class Image(NamedTuple):
    start: int
    end: int
    address: str
    caption: str
    block: str


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def _noting_its_end(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    def noting(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting


def _inline_parser(*without: str) -> MarkdownIt:
    """A token has no place of its own, so each rule whose tokens do not show how much was typed notes it."""
    made = new_parser(*without)
    for name in ("newline", "escape", "entity", "link", "image", "autolink"):
        made.inline.ruler.at(name, _noting_its_end(getattr(rules_inline, name)))
    made.inline.ruler.at("backticks", _noting_its_end(rules_inline.backtick))
    return made


_parser, _linkless = _inline_parser(), _inline_parser("link", "image")


def trimmed(markdown: str) -> str:
    """With the parser's line ends, and no indented start, which could run on a list that ended the entry before."""
    return markdown.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd").strip()


def spans(source: str) -> Iterator[Words | Image]:
    """The words and images of `trimmed` Markdown, in order. Code and addresses are neither."""
    if PLAIN.fullmatch(source):
        yield Words(source, list(range(len(source) + 1)), "p", False)
        return
    parser = _parser if source.count("[") <= MAX_BRACKETS else _linkless
    line_starts, done = [0, *accumulate(len(line) + 1 for line in source.split("\n"))], 0
    for opening, token in pairwise(block_parser.parse(source)):
        if token.type == "inline" and token.content and token.map:
            find = _places_in_cell if opening.tag in ("th", "td") else _places_in_lines
            places = find(source, token.content, max(done, line_starts[token.map[0]]))
            yield from _inline_spans(parser.inline.parse(token.content, parser, {}, []), places, opening.tag)
            done = places[-1]


def edited(source: str, edits: Iterable[Edit]) -> str:
    """The edits come in order, and do not overlap."""
    parts, done = [], 0
    for edit in edits:
        parts += [source[done : edit.start], edit.text]
        done = edit.end
    return "".join([*parts, source[done:]])


def _places_in_lines(source: str, content: str, at: int) -> list[int]:
    """Where each character of `content` stands, and its end. The marks of quotes and lists lie between its lines."""
    places: list[int] = []
    for line in content.split("\n"):
        words = line.lstrip(" \t")
        line_end = source.find("\n", source.index(words, at))
        start = source.rindex(words, at, len(source) if line_end < 0 else line_end)
        at = start + len(words)
        places += [*[start] * (len(line) - len(words)), *range(start, at + 1)]
    return places


def _places_in_cell(source: str, content: str, at: int) -> list[int]:
    """The parser has taken the backslash from each bar."""
    start = source.index(content.replace("|", r"\|"), at)
    return list(accumulate((1 + (character == "|") for character in content), initial=start))


def _inline_spans(tokens: list[Token], places: list[int], block: str) -> Iterator[Words | Image]:
    at, links = 0, list[Token]()  # a bare address can stand within another link
    texts: list[str] = []
    starts: list[int] = []
    for token in [*tokens, Token("end", "", 0)]:
        is_text = token.type in ("text", "text_special")
        if is_text and links and links[-1].info == "auto":
            continue
        end = token.meta.get("end", at + (len(token.content) if is_text else len(token.markup or "[")))
        if is_text:
            texts.append(token.content)
            starts += places[at:end] if end - at == len(token.content) else [places[at]] * len(token.content)
        elif starts:
            yield Words("".join(texts), [*starts, places[at]], block, bool(links))
            texts, starts = [], []
        if token.type == "image":
            caption = "".join(each.content or (" " if each.tag == "br" else "") for each in token.children or ())
            yield Image(places[at], places[end], str(token.attrs["src"]), caption, block)
        elif token.tag == "a":
            opens = token.type == "link_open"
            links += [token] if opens else []
            if not (token if opens else links.pop()).attrs["href"]:  # it leads nowhere, so its brackets are only signs
                yield Words("[" if opens else "]", places[at : at + 2], block, True)
        at = end
