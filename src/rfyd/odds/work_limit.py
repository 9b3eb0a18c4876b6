"""The limit on one calculation. Work is counted, never timed, so a question gets the same answer on every machine."""

from rfyd.errors import NotAllowed

MAX_STEPS = 600_000  # a step is one multiplication and addition of small numbers, in a Python loop
MAX_BITS = 13_000  # Python will not print a whole number much longer than this


class TooMuchWork(NotAllowed):
    """A caller that can estimate catches this. Otherwise the player reads it."""


class WorkLimit:
    def __init__(self, refusal: str = "This is too large for exact odds.", steps: int = MAX_STEPS) -> None:
        self.refusal, self.left = refusal, steps

    def spend(self, steps: int, bits: int = 0) -> None:
        """Call this before the work: `steps` on numbers of up to `bits` bits. It refuses what is too much."""
        self.left -= steps + steps * bits // 1_000 + steps * bits**2 // 4_000_000
        if self.left < 0 or bits > MAX_BITS:
            raise TooMuchWork(self.refusal)
