"""Questions that ask who, what, where, when, why or how. They get an idea, and no yes or no."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

from rfyd.engine import Card, Event, Turn, lonelog, sentences
from rfyd.engine.state import State
from rfyd.rules.rolls.dealer import Dealer, dealer_for
from rfyd.rules.rolls.interrupts import offer_newcomers

Kind: TypeAlias = Literal["who", "what", "where", "when", "why", "how"]

_READ = 500  # characters, from the question's end
_KINDS: dict[str, Kind] = {"who": "who", "whom": "who", "whose": "who", "what": "what", "where": "where"}
_KINDS |= {"when": "when", "why": "why", "how": "how"}
_LEAD_IN = re.compile(
    r"(?:(?:and|but|so|then|now|well|ok|okay|or|oh|hmm+|wait|just|exactly|also|anyway|to|for|from|with|by|at|in|of"
    r"|since|until) )*"
)
_YES_OR_NO = re.compile(
    r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may|might|must|won)(?:n?'t)? "
    r"(?!(?:you|i|we) (?:think|reckon|suppose) $)"
)
# “When I knock” and “What she said” lead up to the question, and “What if” and “How about” propose something.
_NO_QUESTION = re.compile(r"\w+ (?:i|we|you|he|she|they|it) |(?:when|where) (?:the|a|an) |what if |(?:how|what) about ")
# Where the words say more than the kind does, they choose the table.
_NARROWER = {
    r"what (?:.* )?(?:wants?|wanted|needs?|motive|goal|price|demands?|in return|in exchange|after(?= $)) ": "want",
    r"what (?:lives|lurks|attacks|bites|hunts|follows|guards|is (?:living|lurking|following|chasing|guarding)) "
    r"|what (?:kind of |sort of )?(?:creature|animal|beast|monster) ": "creature",
    r"what .* like $|how .* looks? $": "look",
    r"what time |how (?:soon|long) ": "when",
    r"how come |what .* for $": "why",
    r"how (?:many|much|big|far|bad|badly|strong|old|deep|high|large|well|dangerous) ": "amount",
    r"how .* (?:feels?|reacts?|responds?|seems?|take it) ": "mood",
    r"what (?:.* )?(?:happens?|happening|happened|next|doing|going on) |what (?:do|does|did|will) .+ do ": "deed",
    r"what .* (?:says?|said|knows?|tell|learn|hiding|secret|written) ": "news",
}
_WORD = re.compile(r"[^\W_]+(?:['’-](?!s\b)[^\W_]+)*")
_MOST_WORDS, _LONGEST_NAME = 30, 4


def _clauses(question: str) -> list[str]:
    """Those of the last sentence that asks, in lower case, less their lead-ins, with a space after every word."""
    said = re.findall(r"[^.?!]+[.?!]*", question[-_READ:].lower().replace("’", "'"))
    last = next((each for each in reversed(said) if "?" in each), said[-1] if said else "")
    spaced = ("".join(f"{word} " for word in re.findall(r"\w[\w']*", each)) for each in re.split(r"[,;:…—–]", last))
    return [clause for each in spaced if (clause := _LEAD_IN.sub("", each, count=1))]


def _asking(question: str) -> str:
    """The clause that makes it an open question, or blank."""
    clauses = _clauses(question)
    if clauses and _YES_OR_NO.match(clauses[-1]):
        return ""
    for clause in clauses:
        if _YES_OR_NO.match(clause):
            break
        clause = re.sub(r"^(\w+)'\w+", r"\1 is", clause)
        leads_up = clause.startswith("when ") and clause != clauses[-1] and not _YES_OR_NO.match(clause[5:])
        if clause.split()[0] in _KINDS and not (leads_up or _NO_QUESTION.match(clause)):
            return clause
    return ""


def kind_of(question: str) -> Kind | None:
    return _KINDS[clause.split()[0]] if (clause := _asking(question)) else None


def named_in(question: str, dealer: Dealer) -> dict[str, str]:
    """The first person, faction or monster that it names, as the `subject` slot, and the first hero as `hero`."""
    words, found = _WORD.findall(question[-_READ:])[-_MOST_WORDS:], dict[str, str]()
    fighters = {each.name.casefold(): each for each in dealer.state.fighters if each.status == "active"}
    for at, word in enumerate(words):
        names = [" ".join(words[at : at + length]) for length in range(_LONGEST_NAME, 0, -1)]
        if at and word[0].isupper() and len(word) > 2 and len(longer := dealer.notebook.names_holding(word)) == 1:
            names += longer
        for name in dict.fromkeys(names):
            if fighter := fighters.get(name.casefold()):
                found.setdefault("hero" if fighter in dealer.state.characters else "subject", fighter.name)
            elif (page := dealer.notebook.known_as(name)) and page.group == "page":
                dealer.stage.off.add(page.name)  # “Who follows Otis?” is not answered with Otis
                if page.kind in ("person", "faction"):
                    found.setdefault("subject", page.name)
    return found


class OpenAsked(Event, frozen=True, tag="open-asked"):
    question: str
    kind: Kind
    idea: str

    @property
    def asked(self) -> str:
        return self.question or f"{self.kind.title()}?"

    def card(self) -> Card:
        return Card("roll", f"Oracle: {self.asked}", idea=self.idea)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield from (f"? {lonelog.text(self.asked)}", f"-> {lonelog.text(self.idea)}")


def ask_openly(turn: Turn, question: str, kind: Kind) -> None:
    dealer, clause = dealer_for(turn), _asking(question) if kind == kind_of(question) else ""
    what = next((table for words, table in _NARROWER.items() if re.match(words, clause)), kind)
    bound = dealer.at_hand() | named_in(question, dealer)
    about_them = "subject" in bound and dealer.row(what, lambda row: "@subject" in row, bound)
    idea = sentences([dealer.filled(about_them or dealer.row(what, bool, bound), bound)])
    turn.record(OpenAsked(question, kind, idea))
    offer_newcomers(turn, dealer.gather())
    turn.reply.update(answer="open", kind=kind, idea=idea)
