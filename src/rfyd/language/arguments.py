"""Shares out a command's words among its fields. Where a value has no quotes, the longest one that fits wins."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile

from rfyd.engine import Refers
from rfyd.engine.notebook import PageTitle
from rfyd.engine.state import State
from rfyd.errors import Ambiguous, NotUnderstood
from rfyd.language.free_text_typos import is_slip_for
from rfyd.language.known_names import known_names, misspelt, naming
from rfyd.language.tokens import Token, tokenize, unquoted
from rfyd.language.values import accepts, key_of
from rfyd.language.verbs import Field, Verb
from rfyd.names import shorten, unknown
from rfyd.rules.rolls.ability_tests import Attempted

_LONGEST_NAME = 40  # words
_LONGEST_CHOICE = 3  # words
_LEAD_INS = ("to", "from", "and", "into", "the", "-", "->", "→")
_FACES = re.compile(r"(?:(?:\d++|[-+−–]1?)(?:[,;]|$))+|,")


class Arguments:
    """`line` is what follows the command's name."""

    def __init__(self, verb: Verb, line: str, state: State, pages: Sequence[PageTitle]) -> None:
        self.verb, self.line, self.state, self.pages = verb, line, state, pages
        self.fields = {field.key: field for field in verb.fields}
        self.text = next(iter(verb.placed("text")), None)
        self.is_attempt = issubclass(verb.command, Attempted)
        self.tokens = tokenize(line, 0, verb)
        self.given: dict[str, str] = {}
        self.taken: dict[str, list[Token]] = {}  # the words of each field that was filled by its place

    def known(self, refers: Refers) -> list[str]:
        return known_names(refers, self.state, self.pages)

    def values(self) -> dict[str, str]:
        runs = self.take_options()
        pending = [field for field in self.verb.placed("word") if field.key not in self.given]
        free: list[Token] = []
        for words in runs:  # an option between two words parts them: no name runs across it
            while pending and words:
                field = pending.pop(0)
                words = self.after_lead_in(field, words)
                if size := self.measure(field, pending, words):
                    self.take(field, words[:size])
                    words = words[size:]
            free += words
        if free:
            if not self.text or self.text.key in self.given:
                raise self.no_place(free)
            self.given[self.text.key], self.taken[self.text.key] = self.source(free), free
        return self.given

    def after_lead_in(self, field: Field, words: list[Token]) -> list[Token]:
        """Pass over the small words before a known place, as in `/go to the Quay` and `/path from Quay to Mill`."""
        for at, word in enumerate(words[:3] if field.refers == "place" else ()):
            if self.sizes(field, words[at:]):
                return words[at:]
            if word.quoted or word.value.lower() not in _LEAD_INS:
                break
        return words

    def take(self, field: Field, words: list[Token]) -> None:
        self.closed(words)
        self.taken[field.key] = words
        self.given[field.key] = self.name(field, words) or self.source(words)

    def no_place(self, words: list[Token]) -> NotUnderstood:
        stray, options = self.source(words), self.verb.placed("option")
        homes = [field for field in options if field.choices and accepts(field, stray)]
        homes += [field for field in options if str in field.kinds and not self.verb.placed("word")]
        value = f'"{shorten(stray)}"' if " " in stray else shorten(stray)
        hint = next((f" Did you mean {home.key}={value}?" for home in homes if home.key not in self.given), "")
        return NotUnderstood(
            f"/{self.verb.name} has no place for “{shorten(stray)}”.{hint} It reads: {self.verb.usage}"
        )

    def take_options(self) -> list[list[Token]]:
        """Note the options, and give the runs of words that are left between them."""
        runs, option = [], None
        for is_option, group in groupby(self.tokens, lambda token: bool(token.key)):
            tokens = list(group)
            if is_option:
                for option in tokens:
                    self.given[self.key(option)] = option.value
            else:
                runs.append(tokens[self.run_on(option, tokens) if option else 0 :])
        return runs

    def key(self, token: Token) -> str:
        key = key_of(token.key)
        if key not in self.fields and key != "dice":
            keys = [field.key for field in self.verb.placed("option")] + (["dice"] if self.verb.command.rolls else [])
            refusal = unknown(f"option of /{self.verb.name} named", token.key, keys)
            raise NotUnderstood(f"{refusal}{' To use = in the text, put the text in quotes.' if self.text else ''}")
        if key in self.given:
            raise NotUnderstood(f"{key}= is given twice. A list uses commas: {key}=a,b")
        self.closed([token])
        return key

    def run_on(self, option: Token, words: list[Token]) -> int:
        """Add to an option's value the words that belong to it, as the 9 of `location=Pier 9`, and count them."""
        key = key_of(option.key)
        field = self.fields.get(key)

        def value(size: int) -> str:
            comma = "," if self.line.endswith(",", 0, option.end) else ""
            more = self.line[option.end : words[size - 1].end].removesuffix(",") if size else ""
            return option.value + (comma if size else "") + more

        if option.quoted:
            size = 0
        elif field is None:
            faces = next((at for at, word in enumerate(words) if not _FACES.fullmatch(word.value)), len(words))
            size = 0 if self.text and not self.is_attempt and faces < len(words) else faces
        elif str not in field.kinds:
            sizes = range(min(len(words), _LONGEST_CHOICE), 0, -1)
            size = next((size for size in sizes if accepts(field, value(size))), 0)
        else:
            shared = self.text or self.verb.placed("word")  # the words may be meant for another field
            known = self.known(field.refers) if shared else []
            sizes = range(min(len(words), _LONGEST_NAME) if known else -1, -1, -1)
            named = (size for size in sizes if naming(unquoted(value(size).split(",")[-1].strip()), known))
            size = next(named, 0 if self.text else len(words))
        self.closed(words[:size])
        listed = field is not None and field.many and size
        items = (unquoted(item.strip()) for item in value(size).split(","))
        self.given[key] = ", ".join(items) if listed else value(size)
        return size

    def closed(self, tokens: list[Token]) -> None:
        for token in tokens:
            if token.unclosed:
                raise NotUnderstood(f"A quote is opened and not closed, at: {shorten(self.line[token.start :], 40)}")

    def source(self, words: list[Token]) -> str:
        """The words as they were typed, with their spacing and inner quotes."""
        if len(words) == 1:
            return words[0].value
        parts = [self.line[words[0].start : words[0].end]]
        for before, word in pairwise(words):
            gap = self.line[before.end : word.start]
            parts += [gap if gap.isspace() else " ", self.line[word.start : word.end]]
        return "".join(parts)

    def name(self, field: Field, words: list[Token]) -> str:
        """The words as a name that the field knows, free of a comma or colon after it. Blank if they are none."""
        known, typed = self.known(field.refers), self.source(words)
        if field.refers == "rule":
            typed = re.sub(r"[\s-]+", "_", typed)
        return next((each for each in (typed, unquoted(typed.rstrip(",:"))) if known and naming(each, known)), "")

    def sizes(self, field: Field, words: list[Token]) -> list[int]:
        """Each count of words that makes a value which the field knows, the longest first."""
        if str not in field.kinds:
            sizes = range(min(len(words), _LONGEST_CHOICE), 0, -1)
            return [size for size in sizes if accepts(field, self.source(words[:size]))][:1]
        known, found, whole = self.known(field.refers), [], False
        for size in range(min(len(words), _LONGEST_NAME) if known else 0, 0, -1):
            how = naming(name, known) if (name := self.name(field, words[:size])) else ""
            # Once a whole name is there, its first word alone is not meant: `/spare Ada Byron` lacks its scar.
            if how == "whole" or (how and not whole):
                found.append(size)
            whole |= how == "whole"
        return found

    def measure(self, field: Field, later: list[Field], words: list[Token]) -> int:
        """How many words this field takes. 0 means that it was left out."""
        after = next(iter(later), self.text)
        if after is None and (str in field.kinds or field.many):
            return len(words)

        def leaves_enough(size: int) -> bool:
            if after is None or not after.required or after.key in self.given:
                return True
            return size < len(words) and (str in after.kinds or bool(self.sizes(after, words[size:])))

        if sizes := self.sizes(field, words):
            return next(filter(leaves_enough, sizes), sizes[0])
        if self.is_attempt:
            return self.meant_for(field, after, words)
        if field.required and field.refers and after and str not in after.kinds:  # all of an unknown name
            return max(1, len(words) - bool(self.sizes(after, words[-1:])))
        if field.required or after is None:
            return 1
        if self.sizes(after, words):
            return 0
        if not field.refers or self.sizes(after, words[1:]):
            return 1
        close = misspelt(words[0].value, self.known(field.refers))
        if str not in after.kinds or after.refers:
            return int(bool(close) or len(words) > len(later))
        if close and len(words) > after.required:  # a slip in a name must not turn into free text: /buy Adda bread
            raise Ambiguous(
                f"There is no {field.refers} “{shorten(words[0].value)}”. Did you mean {close}? "
                f"If the word is part of the {after.key.upper()}, give {field.key.upper()} before it."
            )
        return 0

    def meant_for(self, field: Field, after: Field | None, words: list[Token]) -> int:
        """How many unknown words of a test or an attack were meant for this field, which will refuse them.

        0 leaves them to a later field, or to the text that says what is attempted.
        """
        first = words[0].value
        if after and self.sizes(after, words):
            return 0
        if str not in field.kinds:
            precedes_a_choice = bool(after and self.sizes(after, words[1:]))
            is_slip = is_slip_for(first, field.choices, alone=len(words) == 1)
            return int(precedes_a_choice or (is_slip and not words[0].quoted))
        if misspelt(first.title(), self.known(field.refers)) and not words[0].quoted:
            return 1
        # An unknown name is capitalised words and numbers, and stands alone or before the next field's value.
        size = len(list(takewhile(lambda word: not word.value[:1].islower(), words)))
        if after and after.place == "word":
            before_a_value = (at for at in range(1, max(size, not after.refers) + 1) if self.sizes(after, words[at:]))
            return next(before_a_value, 0)
        return size if size == len(words) and not words[0].quoted else 0
