import pytest

from rfyd import NotUnderstood
from rfyd.dice import Dice


def test_a_seeds_prompt_dice_and_the_dice_after_them_are_those_of_the_first_release():
    dice = Dice("7:3")
    assert dice.generator().roll_many(6, "d20") == [18, 16, 17, 17, 8, 1]
    assert dice.roll_many(3, "d6") == [1, 1, 2]


@pytest.mark.parametrize(("die", "typed", "face"), [("d10", "0", 10), ("d100", "00", 100), ("d100", "07", 7)])
def test_a_face_may_be_typed_as_the_die_shows_it(die, typed, face):
    assert Dice(faces=[typed]).roll(die) == face


@pytest.mark.parametrize(("die", "typed"), [("d6", "0"), ("d20", "0"), ("d100", "0"), ("d10", "00"), ("d110", "0")])
def test_no_other_die_shows_a_zero(die, typed):
    with pytest.raises(NotUnderstood, match="has no face"):
        Dice(faces=[typed]).roll(die)
