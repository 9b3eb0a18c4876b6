import pytest


@pytest.mark.parametrize(("name", "dc"), [("normal", 10), ("hard", 15), ("heroic", 20), ("godlike", 25), ("12", 12)])
def test_the_total_must_be_above_the_dc_unless_ties_succeed(ada, name, dc):
    def outcomes():
        return [ada(f"/test str {name} mod={dc - 10} dice={face}")["outcome"] for face in (9, 10, 11)]

    assert outcomes() == ["failure", "failure", "success"]
    ada("/rule ties succeed")
    assert outcomes() == ["failure", "success", "success"]


def test_a_house_rule_never_changes_what_was_rolled(ada):
    ada("/set str=7", "/test str dice=11")
    rolled = ada.journal
    ada("/rule ties succeed", "/rule modifiers printed")
    assert ada.journal[: len(rolled)] == rolled


def test_a_natural_1_or_20_decides_whatever_the_total(ada):
    low, high = ada("/test str mod=30 dice=1"), ada("/test str godlike mod=-30 dice=20")
    assert (low["total"], low["outcome"]) == (31, "epic-failure")
    assert (high["total"], high["outcome"]) == (-10, "critical-success")
    assert ada("/test str mod=1 dice=19")["outcome"] == "success"


def test_a_twist_is_offered_as_an_idea(ada):
    texts = [ada(f"/test str dice={face}")["text"] for face in (1, 20) * 15]
    assert {text.count("An idea: ") for text in texts} == {1}


@pytest.mark.parametrize(
    ("use", "bonus"),
    [("concept", 1), ("climber", 1), ("Proud", 1), ("ROPE", 1), ("concept,Liar", 2), ("Liar,Proud,Rope", 3)],
)
def test_each_trait_brought_in_adds_one(ada, use, bonus):
    assert ada(f"/test dex use={use} dice=5")["total"] == 5 + bonus


@pytest.mark.parametrize(
    ("use", "saying"),
    [
        ("Climber,Liar", "Only one Tag"),
        ("Liar,liar", "named twice"),
        ("concept,Liar,Proud,Rope", "At most 3"),
        ("Climer", "Did you mean Climber?"),
        ("Limp", "no trait of Ada"),
    ],
)
def test_traits_count_one_to_a_category_three_at_most_and_scars_never(ada, use, saying):
    ada("/trait scar=Limp")
    ada.refuses(f"/test dex use={use}", saying)


def test_a_concept_counts_before_it_is_written(game):
    game.hero()
    assert game("/test dex use=concept dice=5")["total"] == 6


def test_a_trait_with_a_comma_can_be_used(ada):
    ada("/reword Proud Proud, but broke")
    assert ada('/test cha use="Proud, but broke, Rope" dice=5')["total"] == 7


@pytest.mark.parametrize(
    ("options", "faces", "total"),
    [
        ("edge=advantage", "4,17", 17),
        ("edge=advantage", "17,4", 17),
        ("edge=disadvantage", "4,17", 4),
        ("edge=disadvantage", "17,4", 4),
        ("edge=advantage,disadvantage", "8", 8),
        ("help=Pip", "4,17", 17),
        ("help=Pip edge=advantage", "4,17", 17),
        ("help=Pip edge=disadvantage", "8", 8),
    ],
)
def test_advantage_keeps_the_higher_d20_help_gives_it_and_disadvantage_cancels_it(ada, options, faces, total):
    assert ada("/ally Pip", f"/test Ada str {options} dice={faces}")["total"] == total


def test_only_the_kept_d20_is_natural(ada):
    assert ada("/test str edge=advantage dice=1,12")["outcome"] == "success"
    assert ada("/test str edge=disadvantage dice=20,9")["outcome"] == "failure"


def test_a_helper_is_someone_else_who_can_act(ada):
    ada("/ally Pip", "/harm Pip 6")
    ada.refuses("/test Ada str help=Ada", "their own helper")
    ada.refuses("/test Ada str help=Pip", "Pip is down")


@pytest.mark.parametrize(
    ("rest", "saying"),
    [("edge=advantage dice=7", "next is a d20"), ("dice=7,8", "Too many dice"), ("dice=21", "has no face")],
)
def test_real_dice_must_fit_the_roll(ada, rest, saying):
    ada.refuses(f"/test str {rest}", saying)
