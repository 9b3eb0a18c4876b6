"""Matching the names that players type, and showing their text safely."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from rfyd.errors import Ambiguous, NotUnderstood

_NO_NAMES = ("", "a", "an", "the", "of")
_COMMON = {
    *("and", "any", "are", "been", "does", "for", "from", "had", "has", "have", "not", "that", "the", "their"),
    *("them", "there", "they", "this", "was", "were", "who", "will", "with", "you"),
}
_MAX_PIECES = 8
_MARKS = re.compile(r"""'s\b|(?<!\w)['-]|['-](?!\w)|[!"()*,./:;?\[\]_«»‘“”„–—…¡¿]""")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "‘": "'"})
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def fold(name: str) -> str:
    """The form in which names are compared: letter case, spacing and the style of apostrophe do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def searchable(text: str) -> str:
    """The form in which search and links compare texts: accents do not count either."""
    folded = fold(text)
    if folded.isascii():
        return folded
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", folded)).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", bare)


def stems(text: str) -> set[str]:
    """The starts of its telling words, by which two English sentences can be seen to share a subject."""
    return {word[:5] for word in re.findall(r"\w{3,}", fold(text)) if word not in _COMMON}


def printable(text: str) -> str:
    """The text with control characters replaced, so that it cannot drive a terminal."""
    return _CONTROLS.sub("\ufffd", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, length: int = 60) -> str:
    """The start of the text, on one line."""
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def listing(words: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    *first, final = list(words) or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def some_of(names: Sequence[str], most: int = 5) -> str:
    """`a, b, c, d and 12 more`."""
    return listing(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"])


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def nearest(typed: str, known: Iterable[str], cutoff: float = 0.5) -> str | None:
    from difflib import get_close_matches  # only refusals pay for this import

    by_fold = {fold(name): name for name in known}
    key = fold(typed[:200])
    close = get_close_matches(key, by_fold, n=1, cutoff=cutoff)
    return by_fold[close[0]] if close else None


def unknown(what: str, typed: str, known: Iterable[str]) -> NotUnderstood:
    """The refusal for a name that is none of `known`, with the nearest match and a short list of choices."""
    choices = list(known)
    message = f"There is no {what} “{shorten(typed)}”."
    if close := nearest(typed, choices):
        message += f" Did you mean {close}?"
    elif 0 < len(choices) <= 12:
        message += f" Choose from {listing(choices, 'or')}."
    return NotUnderstood(message).of_value(typed)


def matches(typed: str, known: Iterable[str]) -> list[str]:
    """The name typed in full, or else every name that holds the typed words: `Ada` for `Ada Byron`.

    Failing that, marks around a word do not hide it: `Marigold` is in `Who sank the “Marigold”?`.
    """
    key = fold(typed)
    folded = [(fold(name), name) for name in known]
    if whole := [name for each, name in folded if each == key]:
        return whole
    if key in _NO_NAMES:
        return []
    return [name for each, name in folded if f" {key} " in f" {each} "] or [
        name for each, name in folded if key.partition(" ")[0] in each and f" {key} " in f" {_unmarked(each)} "
    ]


def _unmarked(name: str) -> str:
    """A folded name without the marks around its words, or an 's after one."""
    return " ".join(_MARKS.sub(" ", name).split())


def comma_list(names: Iterable[str]) -> str:
    """The names as a list is typed: one that holds a comma is in quotes."""
    return ", ".join(f'"{name}"' if "," in name else name for name in names)


def rejoined(pieces: Sequence[str], known: Iterable[str]) -> list[str]:
    """A comma list with each known name whole again: `Bo, the Red` arrives as two pieces."""
    names = {re.sub(" ?, ?", ",", fold(name)): name for name in known if "," in name}
    found, at = [], 0
    while at < len(pieces):
        sizes = range(min(len(pieces) - at, _MAX_PIECES), 1, -1)
        size = next((size for size in sizes if fold(",".join(pieces[at : at + size])) in names), 1)
        found.append(names[fold(",".join(pieces[at : at + size]))] if size > 1 else pieces[at])
        at += size
    return found


def pick(what: str, typed: str, known: Iterable[str], *, whole: bool = False) -> str:
    """The one name that `typed` means. With `whole`, a part of a name is not enough."""
    choices = list(known)
    found = [name for name in matches(typed, choices) if not whole or fold(name) == fold(typed)]
    if not found:
        raise unknown(what, typed, choices)
    if len(found) > 1:
        cause = f"“{shorten(typed)}” could be {listing(found[:8], 'or')}. Give the whole name."
        raise Ambiguous(cause).of_value(typed)
    return found[0]
