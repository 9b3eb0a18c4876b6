"""A row's result as plain text, with its dice and links as rfyd's `[[placeholders]]`."""

import re
from urllib.parse import unquote

from rfyd.importing.parsing import dice_roller
from rfyd.importing.parsing.markup import LINK, WIKI_LINK, only_links, oracle_id, unformatted
from rfyd.importing.report import ImportReport, Where
from rfyd.names import shorten
from rfyd.tables.placeholders import MARK, dice_in, reference

LINK_PREFIX = "link to "  # marks a note's link until `references` knows whether it leads to a table

_ARROWS = "▶⏵►▸➤"
_NEEDS_WORK = re.compile(r"[\[`{]|dice:")
_BRACES = re.compile(r"\{\{ ?(?:table:|roll:)?([^\W\d][\w ./'’-]{0,100}?|[\dd+* -]{2,30}?)(?:\.roll\(\))? ?\}\}")
_UNKNOWN_PLACEHOLDER = re.compile(
    r"(?<!\$)\{+(?=[^{}]{0,100}[a-zA-Z]{2})[^{}]{2,100}\}+|(?<![\[\w])\[@?[a-z][a-z_. -]{2,50}\](?!\])"
    r"|\[[^\[\]]{1,200}\]\[[^\[\]]{0,100}\]"
)
_PLAIN_DICE = re.compile(r"\[\[[^\[\]]*\]\]|(?<![\w\[])(\d{0,3}d\d{1,4}(?: ?[-+x×*] ?\d{1,5}(?![\w,]))?)(?!\w)")
_ANY_DIE = re.compile(r"d\d")


def result_text(cell: str, where: Where, report: ImportReport, *, in_note: bool) -> str:
    """`in_note` says that `[[Name]]` is a link between notes, and not rfyd's own reference."""
    if _NEEDS_WORK.search(cell):
        text = unformatted(_with_placeholders(cell.replace("\\|", "|"), where, report, in_note))
        if unknown := _UNKNOWN_PLACEHOLDER.search(text):
            message = f"“{unknown[0]}” is kept as text. To roll on a table there, write [[its name]]."
            report.doubt(where, message, changes_roll=False)
    else:
        text = unformatted(cell)
    if _ANY_DIE.search(text) and any(found[1] for found in _PLAIN_DICE.finditer(text)):
        message = "Plain dice in a result, as in “2d6 wolves”, are left for you to roll"
        if report.choose("inner-dice", "text", ("roll",), message, where) == "roll":
            return _PLAIN_DICE.sub(lambda found: f"[[{found[1]}]]" if dice_in(found[1] or "") else found[0], text)
    return text


def cannot_roll(written: str, where: Where, report: ImportReport) -> str:
    """The text as it was written, which is now a doubt about its table."""
    report.doubt(where, f"“{shorten(written)}” cannot be rolled here, so it is shown as text.")
    return written


def _with_placeholders(text: str, where: Where, report: ImportReport, in_note: bool) -> str:
    # Books mark a link that is to be rolled with an arrow. Without one it is more often a monster or a spell.
    arrowed, alone = any(arrow in text for arrow in _ARROWS), only_links(text)

    def rolls() -> bool:
        return report.choose("links", "references", ("text",), "Links were read as tables to roll on", where) != "text"

    def link(found: re.Match[str]) -> str:
        label, target = found[2].lstrip(_ARROWS), unquote(found[3].strip("<> "))
        if found[1]:
            return ""
        if oracle := oracle_id(target):
            return reference(oracle, label)
        if ":" in target:
            return label
        if arrowed or (alone and target.startswith("#")):
            return _linked(target, label) if rolls() else label
        chosen = report.choose("links", "text", ("references",), "Links were kept as plain words", where)
        return _linked(target, label) if chosen == "references" else label

    def wiki_link(found: re.Match[str]) -> str:
        name, label = dice_roller.note_name(found[2]) if in_note else found[2], found[3] or ""
        if dice_in(found[2]):
            return found[0]
        if found[1] and re.search(r"\.(png|jpe?g|gif|webp|svg)$", name):
            return ""
        if in_note and not arrowed:
            message = "A link rolls only where it leads to a table of this import"
            if report.choose("links", "imported", ("references", "text"), message, where) == "imported":
                return reference(LINK_PREFIX + name, label)
        return reference(name, label) if rolls() else label or name

    def with_links(piece: str) -> str:
        piece = LINK.sub(link, WIKI_LINK.sub(wiki_link, piece))
        return _BRACES.sub(lambda found: reference(found[1]) if re.search(r"[^\W\d]", found[1]) else found[0], piece)

    pieces, done = [], 0
    for roller in dice_roller.ROLLER.finditer(text):
        formula = roller[roller.lastindex or 0]
        rolled = dice_roller.placeholder_for(formula) or cannot_roll(dice_roller.without_flags(formula), where, report)
        pieces += [with_links(text[done : roller.start()]), rolled]
        done = roller.end()
    text = "".join(pieces) + with_links(text[done:])
    return re.sub(f"[{_ARROWS}]\ufe0f? ?(?=\\[\\[)", "", text) if MARK.search(text) else text


def _linked(target: str, label: str) -> str:
    """The roll that a link stands for. One that reads “Action + Theme” can point to only one of its tables."""
    name = label if target.startswith("#") else dice_roller.note_name(target)
    parts = [part.strip() for part in label.split(" + ")]
    if not target.endswith(".md") and name.replace("_", " ") in parts:
        return " + ".join(map(reference, parts))
    return reference(name, label)
