"""A secret that lasts for one run of a server. Other users can read a command line, so a browser gets a ticket."""

import hmac
import time
from secrets import token_hex

TICKET_SECONDS = 300


class RunKey:
    def __init__(self, secret: str = "") -> None:
        self.secret = secret or token_hex(24)
        self._spent: dict[str, object] = {}

    def _sign(self, purpose: str, text: str) -> str:
        return hmac.digest(self.secret.encode(), f"{purpose} {text}".encode(errors="replace"), "sha256").hex()

    def proof(self, challenge: str) -> str:
        """Shows that a server has the key, and gives nothing away."""
        return self._sign("proof", challenge)

    def ticket(self) -> str:
        """Stands for the host's token once, and for a few minutes."""
        terms = f"{int(time.time()) + TICKET_SECONDS}-{token_hex(8)}"
        return f"{terms}-{self._sign('ticket', terms)}"

    def redeem(self, ticket: str) -> bool:
        terms, _, signature = ticket.rpartition("-")
        if not hmac.compare_digest(signature.encode(errors="replace"), self._sign("ticket", terms).encode()):
            return False
        claim = object()  # setdefault is one step, so of two threads only one wins
        return time.time() < int(terms.partition("-")[0]) and self._spent.setdefault(terms, claim) is claim
