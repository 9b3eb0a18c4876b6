import pytest

from rfyd.importing.parsing.markup import plain


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("***Bite.*** *Hit:* a _deep_ `cut`", "Bite. Hit: a deep cut"),
        ("**bold with *stress* inside**", "bold with stress inside"),
        ("**AC:**7 and **Move **40", "AC:7 and Move 40"),
        ("1d6*10 gold and 1d4*100 silver", "1d6*10 gold and 1d4*100 silver"),
        ("*1d6*10 gold*", "1d6*10 gold"),
        ("HD 6+1** (28hp), **ML** 9", "HD 6+1** (28hp), ML 9"),
        (r"\*not stressed\* in snake_case_name", "*not stressed* in snake_case_name"),
        ("<b>Salt</b> &amp; ==ash== for <name>", "Salt & ash for <name>"),
    ],
)
def test_markup_goes_and_stars_that_are_none_stay(marked, text):
    assert plain(marked) == text


def test_a_long_text_loses_nothing():
    assert plain("*a* word " * 1000 + "x" * 5000) == "a word " * 1000 + "x" * 5000
