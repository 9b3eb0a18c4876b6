"""Commands that control the terminal's prompt, and do not touch the campaign."""

from typing import Annotated, Literal

from rfyd.engine import WORD, Command, Syntax
from rfyd.wording.detail import Detail


class AtPrompt(Command, frozen=True):
    """Only the terminal's prompt carries these out."""


class Create(AtPrompt, frozen=True, tag="create", chapter="At the prompt"):
    """Make the world, a hero or a scene step by step, with ideas to choose from.

    /create hero
    """

    what: Annotated[Literal["world", "hero", "scene"], WORD]


class DiceMode(AtPrompt, frozen=True, tag="dice", chapter="At the prompt"):
    """Roll real dice, and be asked for each as it is needed; or go back to letting rfyd roll.

    /dice real
    /dice auto
    """

    mode: Annotated[Literal["real", "auto"] | None, WORD] = None


class Post(AtPrompt, frozen=True, tag="post", chapter="At the prompt"):
    """Print the last scene, some others or an adventure, to copy to a forum.

    /post
    /post adventure markup=bbcode
    /post 2-3 detail=story
    """

    scenes: Annotated[str, Syntax("text")] = "last"
    markup: Literal["markdown", "bbcode"] = "markdown"
    detail: Detail = "play"


class Quit(AtPrompt, frozen=True, tag="quit", chapter="At the prompt"):
    """Leave the prompt. Everything is saved already.

    /quit
    """
