import re
from importlib.resources import files

import pytest
from program import ROOT

from rfyd.engine.conflict_rules import DRAFT
from rfyd.engine.state import HouseRules
from rfyd.engine.terms import term
from rfyd.rules import house
from rfyd.rules.fights import combat
from rfyd.rules.heroes import creation, traits
from rfyd.rules.rolls import ability_tests, interrupts

REFERENCE = files("rfyd.rules").joinpath("reference.md").read_text(encoding="utf-8")
BLOCKQUOTES = [block for block in REFERENCE.split("\n\n") if block.startswith(">")]
DEFAULTS = HouseRules().settings()


def test_every_house_rule_has_a_meaning():
    assert list(house.MEANINGS) == list(DEFAULTS)


@pytest.mark.parametrize("name", DEFAULTS)
def test_every_house_rule_is_documented_with_its_default_first_and_all_its_values(name):
    (block,) = [block for block in BLOCKQUOTES if block.startswith(f"> **House rule** `{name}`")]
    (row,) = re.findall(rf"^\| `{name}` .*", (ROOT / "docs" / "commands.md").read_text(encoding="utf-8"), re.MULTILINE)
    for text in (block, row):
        _, first, *others = re.findall("`(.+?)`", text)
        assert first == str(DEFAULTS[name])
        assert set(house.choices(name)) <= {first, *others}


def test_the_reference_credits_both_texts_marks_what_is_ours_and_stands_alone():
    assert REFERENCE.startswith("# The rules\n")
    assert "Rocks Fall You Die" in REFERENCE and "scene-level resolution mechanic" in REFERENCE
    assert all(block.startswith(("> **Ruling.**", "> **House rule**")) for block in BLOCKQUOTES)
    assert not re.search(r"\]\((?!https://)", REFERENCE)


def test_the_tables_in_the_reference_hold_the_numbers_that_are_played():
    armor = {name: points for name, points in traits.ARMOR_POINTS.items() if points}
    tables = (ability_tests.DCS, DRAFT.difficulty_dice, DRAFT.danger_numbers, armor)
    rows = [(term(name), number) for table in tables for name, number in table.items()]
    rows += [(face, name, die) for face, (die, name) in enumerate(creation.PURCHASE_POWER.items(), 1)]
    rows += [(term(name), level.hp, " or ".join(level.damage)) for name, level in combat.LEVELS.items()]
    for name, faces in interrupts.INTERRUPTS.items():
        rows.append((f"{faces[0]}–{faces[-1]}" if faces[1:] else faces[0], term(name)))
    for row in rows:
        assert f"| {' | '.join(map(str, row))} |" in REFERENCE


def test_an_unknown_house_rule_or_value_is_refused_with_the_nearest(game):
    game.refuses("/rule tie succeed", "Did you mean ties?")
    game.refuses("/rule ties suceed", "Did you mean succeed?")
    game("/rule CRIT-DAMAGE Normal")
    assert game.state["rules"] == DEFAULTS | {"crit_damage": "normal"}
