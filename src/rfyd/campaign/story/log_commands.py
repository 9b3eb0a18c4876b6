"""The commands that write to the log without being moves in the game."""

from rfyd.engine import Command, Text


class Undo(Command, frozen=True, tag="undo", chapter="At the table"):
    """Take back the last move, to any depth. Someone else's needs sure=yes; entry= names the move that you expect.

    /undo
    """

    sure: bool = False
    entry: int | None = None


class Redo(Command, frozen=True, tag="redo", chapter="At the table"):
    """Put back the move last undone, exactly as it was. One that someone else took back is theirs to redo.

    /redo
    """

    entry: int | None = None
    sure: bool = False


class Say(Command, frozen=True, tag="say", chapter="At the table"):
    """Talk to the other players. Table talk is kept, but stays out of the story.

    /say Back in five minutes
    """

    verbatim = True
    text: Text
