"""Names that nothing has yet."""

from collections import Counter
from itertools import islice

from rfyd.engine.state import numbered
from rfyd.free_names import free_names, unused


def test_the_lowest_free_numbers_come_first():
    names = free_names("Rat {}".format, {"Rat 1", "Rat 3"}.__contains__)
    assert list(islice(names, 3)) == ["Rat 2", "Rat 4", "Rat 5"]


def test_namesakes_step_around_names_that_look_numbered():
    taken = Counter()
    given = [unused(name, taken) for name in ("Loot (3)", "Loot", "LOOT", "Loot", "Loot (2)")]
    assert given == ["Loot (3)", "Loot", "LOOT (2)", "Loot (4)", "Loot (2) (2)"]


def test_a_numbered_name_counts_on_from_its_stem():
    assert numbered("Goblin 7", ["Goblin"]) == "Goblin 7"
    assert numbered("Goblin 2", ["goblin", "GOBLIN 2"]) == "Goblin 3"
