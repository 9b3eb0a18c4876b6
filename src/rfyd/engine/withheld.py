"""Stand-ins for withdrawn words that a later event must still be able to name."""

import re
from hashlib import sha256

_STAND_IN = re.compile(r"\(withdrawn [0-9a-f]{8}\)")


def is_stand_in(text: str) -> bool:
    return bool(_STAND_IN.fullmatch(text))


def stand_in(text: str) -> str:
    """The same for the words and for their stand-in, so either can be matched with either."""
    return text if is_stand_in(text) else f"(withdrawn {sha256(text.encode()).hexdigest()[:8]})"
