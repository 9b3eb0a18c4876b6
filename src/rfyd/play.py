"""Plays a line or a command and returns its reply. The web app, the terminal and the Python API all call this."""

from collections.abc import Sequence

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.campaign.story.log_commands import Redo, Say, Undo
from rfyd.dice import split_faces
from rfyd.engine import MAX_NAME, Command, Move
from rfyd.errors import NotAllowed, Refusal
from rfyd.language.parser import names_for, parse
from rfyd.language.queries.base import Query
from rfyd.language.values import check_name, check_text, checked, key_holding
from rfyd.language.verbs import name_of


def play(
    ledger: Ledger,
    line: str | Command,
    *,
    dice: str | Sequence[int | str] | None = None,
    author: str = "",
    request: str | None = None,
    guest: bool = False,
    also_called: Sequence[str] = (),
) -> Reply:
    """Play, or raise a Refusal. With `dice` the faces are real, and follow any that the line gives itself.

    A `request` id that this author sent before gets its first reply, and does nothing.
    """
    author, request = check_name(author, MAX_NAME), check_text(request, MAX_NAME, "An id") if request else None
    with ledger.view() as view:
        if request and (first := view.log.reply_to(request, author)):
            return first
        names = names_for(line if isinstance(line, str) else "", view)
    command, faces = parse(line, *names) if isinstance(line, str) else (checked(line), None)
    if dice is not None:
        faces = (*(faces or ()), *(split_faces(dice) if isinstance(dice, str) else map(str, dice)))
    if isinstance(command, Query):
        return {"ok": True, **command.answer_for(ledger, author, *also_called)}
    if isinstance(command, Move | Undo | Redo | Say):
        try:
            return ledger.apply(command, faces, author, request, guest=guest)
        except Refusal as refusal:
            refusal.about(refusal.field or key_holding(command, refusal.rejected))
            raise
    raise NotAllowed(f"/{name_of(type(command))} works only at the terminal's prompt.")
