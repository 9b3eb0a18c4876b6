"""`/help`, written from the commands' own declarations."""

from typing import Annotated

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.engine import Syntax
from rfyd.engine.registry import COMMANDS
from rfyd.language.queries.base import Query, text_reply
from rfyd.language.verb_lookup import chapters, find_verb
from rfyd.language.verbs import Field, Verb
from rfyd.names import fold, listing, matches

_BASICS = (
    "A line without a / is story text. Options read key=value, and double quotes hold spaces.",
    "With one hero, WHO can be left out. dice= gives the faces of real dice.",
    "/help test explains one command, /help conflicts a chapter, and /help all everything, with examples.",
)


class Help(Query, frozen=True, tag="help", chapter="Looking things up"):
    """List the commands, or explain one command, one chapter or all, with examples.

    /help test
    /help conflicts
    """

    topic: Annotated[str, Syntax("word")] = ""

    def answer(self, ledger: Ledger) -> Reply:
        topic, verbs = fold(self.topic).lstrip("/"), chapters()
        if not topic:
            index = (f"{title}: {' '.join(f'/{verb.name}' for verb in verbs[title])}" for title in verbs)
            return text_reply([*index, "", *_BASICS])
        titles = list(verbs) if topic == "all" else [] if topic in COMMANDS else matches(topic, verbs)
        if titles:
            return {"text": "\n\n".join(_chapter(title, verbs[title]) for title in titles)}
        return text_reply(_page(find_verb(topic)))


def _chapter(title: str, verbs: list[Verb]) -> str:
    return "\n".join([f"{title}:", *(f"/{verb.name}: {verb.summary}\n    {verb.examples[0]}" for verb in verbs)])


def _page(verb: Verb) -> list[str]:
    values = [f"{_label(field)}: {_values(field)}" for field in verb.fields if field.choices]
    return [verb.usage, verb.summary, *values, "For example:", *(f"    {example}" for example in verb.examples)]


def _label(field: Field) -> str:
    return f"{field.key}=" if field.place == "option" else field.key.upper()


def _values(field: Field) -> str:
    choices = [f"{choice} (the default)" if choice == field.default else choice for choice in field.choices]
    return listing(choices + (["a number"] if int in field.kinds else []), "or")
