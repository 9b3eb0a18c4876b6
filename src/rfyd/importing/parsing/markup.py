"""Plain text from the Markdown or HTML inside a line."""

import html
import re
import unicodedata

from markdown_it import MarkdownIt
from markdown_it.rules_inline.state_inline import Scanned, StateInline

from rfyd.names import one_line, printable

_SPECIAL = re.compile(r"[^\w ,.'’:;!?()/+-]|_")
# U+0002 is what some PDF viewers copy for a hyphen at the end of a line.
_INVISIBLE = dict.fromkeys(map(ord, "\x02\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_BREAK = re.compile(
    r"</?(?:br|p|div|li|ul|ol|d[ldt]|tr|h[1-6]|hr|table|(?:fig)?caption|figure|blockquote|section|details|summary|pre)"
    r"(?:[\s/][^<>]*)?>",
    re.IGNORECASE,
)
_UNSEEN = re.compile(r"<(style|script)\b[^<>]*>[^<]*</\1>", re.IGNORECASE)
_CELL_TAG = re.compile(r"</?t[dh](?:\s[^<>]*)?>", re.IGNORECASE)
_TAG = re.compile(
    r"</?(?:a|b|i|u|s|em|strong|span|font|img|su[bp]|code|small|big|mark|center|abbr|del|ins|tbody|thead"
    r"|tfoot|col|colgroup|kbd|cite|wbr|o:p)(?:[\s/][^<>]*)?>|<!--[^<>]*-->",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7};?|#?\w{1,10};|nbsp)")  # browsers forgive a missing semicolon
_HIGHLIGHT = re.compile(r"(?<![\w=])==([^=\s](?:[^=]*[^=\s])?)==(?![\w=])")
_INLINE = MarkdownIt("zero").enable(["emphasis", "escape", "backticks"])
_PIECE = re.compile(r"(?s).{1,2000}(?:\s|$)|.{2000}")  # markdown-it's time grows faster than its text
LINK = re.compile(r"(!?)\[([^\[\]]*)\]\(((?:[^()]|\([^()]*\)){0,500}+)\)")
WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]|]+)(?:\|([^\[\]]*))?\]\]")
_ORACLE_ID = re.compile(r"(?:datasworn:|id:)?(?:oracle_rollable:(.+)|([\w-]+)/oracles/(.+))")


class _Inline(StateInline):
    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """Unlike in CommonMark, the stars of “1d6*10” and “HD 6**” open nothing, and those of “**AC:**7” close."""
        count = len(rest := self.src[start:]) - len(rest.lstrip(rest[0]))
        before, after = self.src[start - 1 : start] or " ", rest[count : count + 1] or " "
        is_bold = canSplitWord and count > 1
        opens = not (before.isalnum() or after in " ,\n") or (is_bold and before.isalpha() and after.isalpha())
        closes = is_bold or not (before.isspace() or (after.isalnum() and before.isalnum()))
        return Scanned(opens, closes, count)

    def text(self) -> str:
        _INLINE.inline.tokenize(self)
        for rule in _INLINE.inline.ruler2.getRules(""):
            rule(self)
        return "".join("\n" if token.type == "hardbreak" else token.content for token in self.tokens)


def plain(text: str) -> str:
    """A name or heading, with no markup."""
    if _SPECIAL.search(text):
        text = LINK.sub(lambda link: "" if link[1] else link[2], text)
        text = unformatted(WIKI_LINK.sub(lambda link: link[3] or link[2], text))
    return one_line(text)


def unformatted(text: str) -> str:
    if not _SPECIAL.search(text):
        return one_line(text)
    text = one_line(text.translate(_INVISIBLE).translate(_LIGATURES))
    text = _TAG.sub("", _CELL_TAG.sub(" ", _BREAK.sub("\n", _UNSEEN.sub("", text))))
    if any(sign in text for sign in "*_`\\"):
        text = "".join(_Inline(piece, _INLINE, {}, []).text() for piece in _PIECE.findall(text))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _HIGHLIGHT.sub(r"\1", text)).translate(_INVISIBLE)
    lines = (one_line(line) for line in unicodedata.normalize("NFC", text).split("\n"))
    return printable("\n".join(line for line in lines if line))


def oracle_id(target: str) -> str:
    """The one spelling of a rollable's id, for Datasworn 0.0.10 and 0.1.0. Empty for any other link."""
    found = _ORACLE_ID.fullmatch(target)
    return (found[1] or f"{found[2]}/{found[3]}") if found else ""


def only_links(text: str) -> bool:
    return not re.search(r"\w", LINK.sub("", text))
