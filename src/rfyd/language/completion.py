"""What could be typed next in a play line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfyd.campaign.ledger import Ledger
from rfyd.engine.notebook import EVERY_KIND, AnyKind, PageTitle
from rfyd.engine.registry import CHAPTERS
from rfyd.engine.state import Character, State
from rfyd.engine.terms import term
from rfyd.errors import Refusal
from rfyd.language.known_names import known_names
from rfyd.language.prompt_commands import AtPrompt
from rfyd.language.tokens import QUOTES, Token, tokenize
from rfyd.language.values import accepts, key_of
from rfyd.language.verb_lookup import all_verbs, find_verb
from rfyd.language.verbs import Field, Verb
from rfyd.names import fold, matches, searchable, shorten
from rfyd.rules import house
from rfyd.rules.heroes.traits import CONCEPT, categories
from rfyd.wording.recap import points
from rfyd.worlds.campaign_shelf import CampaignShelf
from rfyd.worlds.generator_lists import generator_lists

MAX_OFFERED = 100
_LONGEST_LINE = 2_000  # past this it is prose, and nothing is offered
_MAX_WORDS = 24
_ODDS_OF = ("test", "attack", "defend", "fight", "conflict", "ask", "use", "buy", "roll", "table", "end", "levelup")
_MENTION = re.compile(r"((?<!\w)@|\[\[)(?!\s)([^@\[\]\n]{0,60})\Z")
_LIST_SO_FAR = re.compile(rf"(?:(?:[{QUOTES}][^{QUOTES}]*[{QUOTES}]|[^,{QUOTES}])*+,\s*)*")


class Completion(NamedTuple):
    """`text` replaces the line from `start` to the cursor. A menu shows `label` and `about`."""

    text: str
    start: int
    label: str
    about: str


def complete_in(ledger: Ledger, before_cursor: str, *kinds: AnyKind, at_prompt: bool = False) -> list[Completion]:
    """With `kinds`, the only pages offered are of those kinds."""
    with ledger.view() as view:
        state, pages = view.state, view.notebook.titles(*(kinds or EVERY_KIND))
    return complete(before_cursor, state, ledger.shelf, pages, at_prompt=at_prompt)


def complete(
    before_cursor: str, state: State, shelf: CampaignShelf, pages: Sequence[PageTitle] = (), *, at_prompt: bool = False
) -> list[Completion]:
    """`at_prompt` also offers the commands that only the terminal carries out."""
    if found := _mention(before_cursor, pages):
        return found
    head = re.match(r"\s*(/(?!/)\S*)", before_cursor)
    if not head or len(before_cursor) > _LONGEST_LINE:
        return []
    if head.end() == len(before_cursor):
        typed = fold(head[1][1:])
        usable = (verb for verb in all_verbs() if at_prompt or not issubclass(verb.command, AtPrompt))
        verbs = sorted((verb for verb in usable if verb.name.startswith(typed)), key=lambda verb: verb.name != typed)
        return [Completion(f"/{verb.name}", head.start(1), f"/{verb.name}", verb.summary) for verb in verbs]
    if fold(head[1]) == "/odds":
        return _odds(before_cursor, head.end(), state, shelf)
    try:
        verb = find_verb(head[1][1:])
        found = (
            []
            if verb.command.verbatim
            else _Offering(verb, before_cursor, head.end(), state, shelf, pages).everything()
        )
    except Refusal:  # an unknown command or an unreadable shelf: playing the line will say so
        return []
    return list({each.label: each for each in found}.values())[:MAX_OFFERED]


def _mention(line: str, pages: Sequence[PageTitle]) -> list[Completion]:
    """`@qui` becomes `Mother Quill`, which links by itself, and `[[qui` becomes `[[Mother Quill]]`."""
    if not (begun := _MENTION.search(line, max(0, len(line) - 100))):
        return []
    typed, form = searchable(begun[2]) + (" " if begun[2].endswith(" ") else ""), "{}" if begun[1] == "@" else "[[{}]]"
    names = ((searchable(page.name), page) for page in reversed(pages))
    fitting = [(not name.startswith(typed), page) for name, page in names if f" {typed}" in f" {name}"]
    fitting.sort(key=lambda pair: (pair[1].status == "gone", pair[0], not pair[1].pinned))
    return [
        Completion(form.format(page.name), begun.start(), page.name, page.kind) for _, page in fitting[:MAX_OFFERED]
    ]


def _odds(line: str, start: int, state: State, shelf: CampaignShelf) -> list[Completion]:
    """`/odds` is followed by a move, without its slash."""
    move = line[start:].lstrip().removeprefix("/")
    shift, found = len(line) - len(move), [] if fold(move).startswith("odds") else complete(f"/{move}", state, shelf)
    if " " in move:
        return [each._replace(start=each.start + shift - 1) for each in found]
    rolls = (each for each in found if each.text[1:] in _ODDS_OF)
    return [Completion(each.text[1:], shift, each.text[1:], each.about) for each in rolls]


def written(value: str, *, bare_spaces: bool = False) -> str:
    """The value as it must be typed to be read back as one."""
    plain = not re.search("[,=]" if bare_spaces else r"[\s,=]", value) or re.search(f"[{QUOTES}]", value)
    return value if plain else f'"{value}"'


class _Offering:
    def __init__(
        self, verb: Verb, line: str, start: int, state: State, shelf: CampaignShelf, pages: Sequence[PageTitle]
    ) -> None:
        self.verb, self.line, self.state, self.shelf, self.pages = verb, line, state, shelf, pages
        self.fields = {field.key: field for field in verb.fields}
        self.tokens = tokenize(line, start, verb)
        self.given = {key_of(token.key): token.value for token in self.tokens if token.key}
        self.words = [token for token in self.tokens if not token.key]

    def everything(self) -> list[Completion]:
        last = self.tokens[-1] if self.tokens else None
        in_last = last is not None and (last.end == len(self.line) or self.line.rstrip().endswith(","))
        if last and last.key and in_last:
            return self.option(last)
        options = [token for token in self.tokens if token.key]
        found = []
        if options and last and not last.key and not self.verb.placed("text"):
            found += self.option(options[-1])  # an unquoted value of several words
        pending = [field for field in self.verb.placed("word") if field.key not in self.given]
        found += self.positional(pending, self.words[:_MAX_WORDS], in_last) if len(self.words) < _MAX_WORDS else []
        return found + list(self.keys(last.start if last and in_last else len(self.line)))

    def option(self, token: Token) -> list[Completion]:
        field = self.fields.get(key_of(token.key))
        value = self.line[self.line.index("=", token.start) + 1 :].lstrip()
        return list(self.values(field, len(self.line) - len(value))) if field else []

    def positional(self, pending: list[Field], words: list[Token], in_last: bool) -> Iterator[Completion]:
        """Every reading of the words so far is followed, since WHO may be left out and a name may have spaces."""
        if not pending:
            return
        field, *later = pending
        yield from self.values(field, words[0].start if words else len(self.line))
        for size in range(1, len(words) + 1 - in_last):
            if self.holds(field, " ".join(word.value for word in words[:size])):
                yield from self.positional(later, words[size:], in_last)
        if not field.required:
            yield from self.positional(later, words, in_last)

    def holds(self, field: Field, typed: str) -> bool:
        return (
            bool(matches(typed, known_names(field.refers, self.state, self.pages)))
            if field.refers
            else accepts(field, typed)
        )

    def keys(self, start: int) -> Iterator[Completion]:
        typed = fold(self.line[start:])
        if self.verb.placed("text") and len(self.words) > len(self.verb.placed("word")) and len(typed) < 2:
            return  # in the middle of a sentence
        for field in self.verb.placed("option"):
            if field.key.startswith(typed) and field.key not in self.given and not field.for_programs:
                yield Completion(f"{field.key}=", start, f"{field.key}=", ", ".join(field.choices))
        if self.verb.command.rolls and "dice".startswith(typed) and "dice" not in self.given:
            yield Completion("dice=", start, "dice=", "the faces of real dice")

    def values(self, field: Field, start: int) -> Iterator[Completion]:
        so_far = match[0] if field.many and (match := _LIST_SO_FAR.match(self.line, start)) else ""
        listed = {fold(item.strip(f" {QUOTES}")) for item in so_far.split(",") if int not in field.kinds}
        start += len(so_far)
        in_quotes = field.many and self.line.startswith(tuple(QUOTES), start) and "," in self.line[start:]
        if in_quotes:  # one pair of quotes around the whole list
            start = len(self.line) - len(self.line.rpartition(",")[2].lstrip())
        typed = self.line[start:].lstrip(QUOTES)
        begun = fold(typed) + (" " if typed[-1:].isspace() else "")
        last_word = field.place == "word" and field == self.verb.placed("word")[-1] and not self.verb.placed("text")
        offers = self.offers(field)
        for value in sorted(offers, key=lambda value: not fold(value).startswith(begun)):
            if re.search(rf"(?:^|[ /]){re.escape(begun)}", fold(value)) and fold(value) not in listed:
                text = f'{value}"' if in_quotes else written(value, bare_spaces=last_word)
                yield Completion(text, start, value, shorten(offers[value]))

    def offers(self, field: Field) -> dict[str, str]:
        """Each value that suits the field now, with a few words about it."""
        state = self.state
        if field.refers in ("character", "fighter", "monster"):
            names = known_names(field.refers, state)
            return {each.name: points(each) for each in state.fighters if each.name in names}
        if field.refers == "trait":
            traits = {trait: kind for each in self.characters() for trait, kind in categories(each).items()}
            usable = {trait: term(kind) for trait, kind in traits.items() if kind != "scar" or not field.many}
            return {CONCEPT: "the Concept"} | usable
        if field.refers == "supply":
            return {name: die or "depleted" for each in self.characters() for name, die in each.supplies.items()}
        if field.refers == "track":
            return {
                track.name: f"{track.points} of {track.size}" for each in self.characters() for track in each.tracks
            }
        if field.refers == "gear":
            return {thing: f"{each.name}: {count}" for each in state.characters for thing, count in each.pack.items()}
        if field.refers == "rule":
            return house.MEANINGS
        if field.refers == "table":
            return self.tables()
        if self.verb.name == "generator" and field.key == "from":
            return dict.fromkeys(self.shelf.worlds.names(), "a world") | self.tables()
        if self.verb.name in ("generator", "generators") and field.key == "name":
            return {each.heading: each.about for each in generator_lists(self.shelf)}
        if field.refers == "world":
            return dict.fromkeys(self.shelf.worlds.names(), "a world")
        if field.refers:
            about: dict[str, str] = {page.name: page.kind for page in self.pages}
            about |= {thread.name: thread.notes for thread in state.threads}
            return {name: about.get(name, "") for name in known_names(field.refers, state, self.pages)}
        if bool in field.kinds:
            return {"yes": "", "no": ""}
        return dict.fromkeys(field.choices, "") or self.particular(f"{self.verb.name} {field.key}")

    def particular(self, place: str) -> dict[str, str]:
        """The fields whose values depend on the words before them, or on the dice on the table."""
        first, conflict = fold(self.words[0].value) if self.words else "", self.state.conflict
        if place == "rule value" and (rule := first.replace("-", "_")) in house.MEANINGS:
            return dict.fromkeys(house.choices(rule), "") | (self.tables() if rule.startswith("oracle") else {})
        if place == "random name" and first == "world":
            return dict.fromkeys(self.shelf.worlds.names(), "a world")
        if place == "help topic":
            return {verb.name: verb.summary for verb in all_verbs()} | dict.fromkeys(CHAPTERS, "chapter")
        if place == "narrate face" and conflict:
            piles = (("costly", conflict.faces(safe=False)), ("safe", conflict.faces(safe=True)))
            return {str(face): pile for pile, faces in piles for face in faces}
        if place == "null faces" and conflict:
            costly = sorted((die.face for die in conflict.dice if die.face < conflict.danger), reverse=True)
            return dict.fromkeys(map(str, costly), "costly")
        return {}

    def characters(self) -> list[Character]:
        """The character whom the line names, or else all who are in play."""
        party = {each.name: each for each in self.state.characters}
        typed = self.given.get("party", self.given.get("who", "")).split(",")
        typed += [" ".join(word.value for word in self.words[:size]) for size in (1, 2, 3)]
        named = [party[name] for each in typed for name in matches(each, party)]
        return named or [each for each in party.values() if each.in_play]

    def tables(self) -> dict[str, str]:
        """A table goes by its name, or by its key where several share the name."""
        listings = self.shelf.search()
        names = Counter(fold(each.name) for each in listings)
        return {each.name if names[fold(each.name)] == 1 else each.key: each.die for each in listings}
