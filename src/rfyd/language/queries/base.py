"""Commands that read and store nothing."""

from collections.abc import Iterable

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.engine import Command


class Query(Command, frozen=True):
    def answer(self, ledger: Ledger) -> Reply:
        """The reply's keys, with the answer in plain words under `text`."""
        raise NotImplementedError

    def answer_for(self, ledger: Ledger, *names: str) -> Reply:
        """The answer for the player who goes by these names. Most are the same for everyone."""
        return self.answer(ledger)


def text_reply(lines: Iterable[str], if_none: str = "") -> Reply:
    return {"text": "\n".join(lines) or if_none}
