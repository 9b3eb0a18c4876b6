"""Reads dice notation into a syntax tree."""

import re

from rfyd.dice.tree import (
    Arithmetic,
    Bound,
    Condition,
    Explode,
    Expression,
    Group,
    Negative,
    Node,
    Number,
    Pool,
    Reroll,
    Select,
    Step,
    faces_of,
    pools,
)
from rfyd.errors import Ambiguous, NotAllowed, NotUnderstood, Refusal
from rfyd.names import shorten

MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_DEPTH = 20
MAX_LENGTH = 500

# One character for one, so that positions in the reading and in the typed text agree.
_SPELLINGS = {code + 0xFEE0: ord(chr(code).lower()) for code in range(0x21, 0x7F)} | str.maketrans(
    "−–—‐‑×✕÷КДABCDEFGHIJKLMNOPQRSTUVWXYZ", "-----**/кдabcdefghijklmnopqrstuvwxyz"
)
_D = r"(?:d|[wкд](?=[0-9%]))"  # German writes 2W6, and Russian 1к20 or 1д20
_WORD_ENDS = r"(?:(?![^\W\d])|(?=(?:[kd][hl]?|r[or]|cs|x|min|max)(?![^\W\d])))"
_COMPARISON = r"(<=|>=|≤|≥|<|>|=)"
_POOL = re.compile(rf"([0-9]*){_D}([0-9]+|%|f)")
_NUMBER = re.compile(r"[0-9]+")
_SELECT = re.compile(rf"([kd])([hl]?)(?:([0-9]+)|{_WORD_ENDS})")
_REROLL = re.compile(rf"r([or]?)(?:{_COMPARISON}\s*)?(-?[0-9]+)")
_BARE_REROLL = re.compile(r"r[or]?(?!\w)")
_BOUND = re.compile(r"(?<!\s)(min|max)([0-9]+)")
_EXPLODE = re.compile(r"!")
_SUCCESSES = re.compile(rf"(?:cs\s*)?{_COMPARISON}\s*(-?[0-9]+)")
_PLUS = re.compile(r"[+-]")
_TIMES = re.compile(rf"[*/]|x(?=\s*(?:[0-9(+-]|{_D}[0-9%f]))")
_OPEN, _CLOSE = re.compile(r"\("), re.compile(r"\)")
_MORE_ARITHMETIC = re.compile(rf"[+*/]\s*\(?{_D}?[0-9]|\s-\s*{_D}?[0-9]|\b(?:[0-9]*d|[0-9]+{_D})[0-9]")
_DIE = re.compile(rf"{_D}[0-9%f]")


def may_hold_dice(text: str) -> bool:
    """A quick test, before the cost of parsing."""
    return bool(_DIE.search(text.translate(_SPELLINGS)))


def usual_die(typed: str) -> str:
    """`d6` for `W6`, `к6` or `ｄ６`. Any other text is given back."""
    found = _POOL.fullmatch(typed.translate(_SPELLINGS))
    return f"{found[1]}d{found[2]}" if found else typed


def parse(text: str) -> Expression:
    """The expression's tree, or a refusal that names the cause. The limits are checked before anything is rolled."""
    try:
        if len(text) > MAX_LENGTH:
            raise NotAllowed(f"A dice expression holds at most {MAX_LENGTH} characters.")
        reader = _Reader(text.strip())
        root = reader.sum(0)
        if sum(pool.number for pool in pools(root)) > MAX_DICE:
            raise NotAllowed(f"One roll holds at most {MAX_DICE:,} dice.")
        return Expression(root, reader.comment())
    except Refusal as refusal:
        refusal.of_value(text)
        raise


class _Reader:
    def __init__(self, text: str) -> None:
        self.typed = text
        self.text = text.translate(_SPELLINGS)
        self.at = 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        rest = self.text[self.at :]
        found = pattern.match(self.text, self.at + len(rest) - len(rest.lstrip()))
        if found:
            self.at = found.end()
        return found

    def stuck(self, wanted: str) -> NotUnderstood:
        rest = self.typed[self.at :].strip()
        where = f"at “{shorten(rest, 20)}”" if rest else "at the end"
        return NotUnderstood(f"Cannot read the dice “{shorten(self.typed)}”: expected {wanted} {where}, as in 2d6+3.")

    def sum(self, depth: int) -> Node:
        node = self.product(depth)
        while sign := self.take(_PLUS):
            node = Arithmetic(sign[0], node, self.product(depth))
        return node

    def product(self, depth: int) -> Node:
        node = self.signed(depth)
        while sign := self.take(_TIMES):
            node = Arithmetic("/" if sign[0] == "/" else "*", node, self.signed(depth))
        return node

    def signed(self, depth: int) -> Node:
        negative = False
        while sign := self.take(_PLUS):
            negative ^= sign[0] == "-"
        node = self.term(depth)
        return Negative(node) if negative else node

    def term(self, depth: int) -> Node:
        if self.take(_OPEN):
            if depth == MAX_DEPTH:
                raise NotAllowed(f"Parentheses go at most {MAX_DEPTH} levels deep.")
            inner = self.sum(depth + 1)
            if not self.take(_CLOSE):
                raise self.stuck("a closing parenthesis")
            return Group(inner)
        if found := self.take(_POOL):
            return self.pool(int(found[1] or 1), _die(found[2]))
        if found := self.take(_NUMBER):
            return Number(int(found[0]))
        raise self.stuck("a number or dice")

    def pool(self, number: int, die: str) -> Pool:
        steps: list[Step] = []
        while (step := self.step(number, die)) is not None:
            if isinstance(step, Explode) and any(isinstance(each, Explode) for each in steps):
                raise Ambiguous(f"Tools disagree on a second “!”. One is enough: {die}! explodes again and again.")
            steps.append(step)
        counted = self.take(_SUCCESSES)
        return Pool(number, die, tuple(steps), _condition(counted[1], counted[2]) if counted else None)

    def step(self, number: int, die: str) -> Step | None:
        faces, start = faces_of(die), self.at
        if found := self.take(_SELECT):
            keep, chosen = found[1] == "k", int(found[3] or 1)
            if found.start() > start and found[1] + found[2] == "d" and chosen >= number:
                raise Ambiguous(f"“{found[0]}” would drop every die of {number}{die}. To add a die, put + before it.")
            return Select(keep, found[2] == "h" if found[2] else keep, chosen)
        if found := self.take(_REROLL):
            if not found[1]:
                tail = found[0][1:]
                raise Ambiguous(f"Tools disagree on “r”. Write ro{tail} to reroll once, or rr{tail} until it passes.")
            reroll = Reroll(found[1] == "o", _condition(found[2] or "=", found[3]))
            if not reroll.once and reroll.when.holds(faces[0]) and reroll.when.holds(faces[-1]):
                raise NotAllowed(f"{die}{reroll} would reroll every face for ever.")
            return reroll
        if self.take(_BARE_REROLL):
            raise NotUnderstood("Say which face to reroll: ro1 rerolls a 1 once, and rr1 until it passes.")
        if found := self.take(_BOUND):
            if int(found[2]) not in faces:
                raise NotAllowed(f"“{found[0]}” needs a face of the {die}, which has no {found[2]}.")
            return Bound(found[1], int(found[2]))
        if self.take(_EXPLODE):
            if len(faces) == 1:
                raise NotAllowed(f"{die}! would explode for ever.")
            return Explode()
        return None

    def comment(self) -> str:
        rest = self.typed[self.at :]
        words = rest.strip()
        if not words or words.startswith(("#", "＃")):
            return words[1:].strip()
        if not rest[0].isspace() or words[0].isdigit() or words[0].translate(_SPELLINGS) in ").,=<>!%^":
            raise self.stuck("+, -, * or /")
        if _MORE_ARITHMETIC.search(self.text, self.at):
            raise Ambiguous(f"“{shorten(words)}” would not be rolled. Put the words last, or start a comment with #.")
        return words


def _die(sides: str) -> str:
    if sides in ("%", "f"):
        return "d100" if sides == "%" else "dF"
    if not 1 <= int(sides) <= MAX_SIDES:
        raise NotAllowed(f"A die has from 1 to {MAX_SIDES:,} sides.")
    return f"d{int(sides)}"


def _condition(comparison: str, target: str) -> Condition:
    return Condition({"≤": "<=", "≥": ">="}.get(comparison, comparison), int(target))
