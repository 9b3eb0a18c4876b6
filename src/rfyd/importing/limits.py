"""How much one file may hold. Each limit is checked before the slow work that it guards."""

from rfyd.errors import NotAllowed
from rfyd.tables.model import MAX_BYTES

MAX_LINES = 500_000
MAX_LINE_LENGTH = 200_000
MAX_COLUMNS = 500
MAX_CELLS = 2_000_000
MAX_STAT_BLOCK_BYTES = 20_000_000


def too_big(when: str = "") -> NotAllowed:
    return NotAllowed(f"A file of tables holds at most {MAX_BYTES // 10**6} MB{when and ', also '}{when}.")


def limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise NotAllowed(f"A file of tables holds at most {most:,} {what}.")
