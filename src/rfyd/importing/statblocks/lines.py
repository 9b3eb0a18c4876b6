"""A line as the finder of stat blocks reads it: a heading keeps one `#`, and tabs part a table's cells.

Every repeat in a pattern of this package is bounded or cannot backtrack, so time stays in step with size.
"""

import re

from rfyd.importing.parsing.markup import plain

_SPELLINGS = str.maketrans(dict.fromkeys("−–‐‑‒", "-") | {"½": " 1/2", "¼": " 1/4", "⅛": " 1/8", "⁄": "/"})
_MARGIN = re.compile(
    r"[\s>]*+(?:\[![\w-]{1,30}\][+-]? *+)?(?:[-*+•▶►▪◦]\s++(?![0-9]{1,3}\))|[-_*=~|:`\s]++$)?"
    r"(#{1,6}+(?!AT|At)|<h[1-6])?"
)
# Obsidian's Dice Roller shows a roller's text if it has one, and else its dice.
_ROLLER = re.compile(r"`dice[-+a-z]{0,4}: ?(?:[^`]{0,99}\|text\(([^()`]{0,40})\)|([^`|\\]{0,40}+))[^`]{0,99}+`")
_UNSHOWN = re.compile(r"(\[\[)[^][|]{0,200}+\||\{[:#][^{}]{0,99}+\}")  # a wiki link's target, a heading's attributes
# Left to the stripper, “**Move**Fly” would be one word, and “7 [12](hide)” a link.
_JOINED = re.compile(r"(?<=[\w:.]\*\*)(?=[A-Za-z])|(?<=[0-9]\])(?=\([^/#.()]{0,99}+\))")


def plain_line(line: str) -> str:
    margin = _MARGIN.match(line)
    assert margin
    line = line[margin.start(1) :].lstrip("#") if margin[1] else line[margin.end() :]
    line = _ROLLER.sub(r"\1\2", line).replace("</td>", "|").replace("</th>", "|")
    cells = re.split(r"[|\t]", _JOINED.sub(" ", _UNSHOWN.sub(r"\1", line)))
    text = "\t".join(plain(cell.translate(_SPELLINGS)) for cell in cells).strip("\t\\ ")
    return f"# {text}" if margin[1] else text
