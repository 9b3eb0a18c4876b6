"""The open adventure and the ideas on offer, as plain lines."""

from collections.abc import Sequence

from rfyd.engine import sentences
from rfyd.engine.adventure import Adventure, Idea
from rfyd.names import one_line
from rfyd.rules.offers import question_of


def clocks(adventure: Adventure) -> str:
    return f"Progress {adventure.progress} of {adventure.size}, Threat {adventure.threat} of {adventure.size}"


def adventure_lines(adventure: Adventure | None) -> list[str]:
    if not adventure:
        return []
    parts = {
        "Adventure": f"{adventure.name} ({clocks(adventure)})",
        "Goal": adventure.goal,
        "Opponent": adventure.opponent,
        "Stakes": adventure.stakes,
        "Why you care": adventure.why,
        "Last discovery": adventure.discovery,
        "Last omen": adventure.omen,
        "Finale": f"on the {adventure.finale}'s terms" if adventure.finale else "",
    }
    return [f"{label}: {one_line(text)}" for label, text in parts.items() if text]


def idea_lines(ideas: Sequence[Idea]) -> list[str]:
    listed = [
        f"  {number}. {f'{idea.label}: ' if idea.label else ''}{sentences([idea.text, idea.cost])}"
        for number, idea in enumerate(ideas, 1)
    ]
    return [question, *listed] if (question := question_of(ideas)) else listed
