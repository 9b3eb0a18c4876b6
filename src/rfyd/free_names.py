"""Finding a name that nothing has yet, by counting up."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count

from rfyd.names import fold


def free_names(spell: Callable[[int], str], is_taken: Callable[[str], object], start: int = 1) -> Iterator[str]:
    """The names that are free, lowest number first. `spell` writes the name that has a number."""
    return (name for name in map(spell, count(start)) if not is_taken(name))


def unused(name: str, taken: Counter[str]) -> str:
    """`name`, or `name (2)` and so on. It is added to `taken`, which holds folded names."""
    folded = fold(name)

    def spell(number: int) -> str:
        taken[folded] = number  # the next namesake goes on from here, so a thousand of them take linear time
        return f"{name} ({number})"

    chosen = next(free_names(spell, lambda each: taken[fold(each)], taken[folded] + 1)) if taken[folded] else name
    taken[fold(chosen)] += 1
    return chosen
