import csv

import pytest
from program import rfyd

PIP = "/ally Pip track=4"
# One d6 against 4 costs (1 + 2 + 3) / 6 = 1 on average.
ROLL = "/conflict goal={} difficulty=easy danger=medium dice={}"


def rows(campaign):
    return list(csv.DictReader(campaign.export("csv").removeprefix("\ufeff").splitlines()))


def test_the_record_sets_what_happened_beside_the_forecast(played):
    # Pip has 4, then 2 (a 2 or a 3 kills: 1/3), then 1 (a 1, 2 or 3 kills: 1/2).
    campaign = played(
        *(PIP, ROLL.format("Undone", 1), "/undo"),
        *(ROLL.format("Gate", 2), "/settle", "/finish"),
        *(ROLL.format("Stair", 3), "/retreat"),
        *(ROLL.format("Roof", 1), "/narrate 1 on=Pip fall=yes", "/finish"),
    )
    keys = ("goal", "expected_price", "death_or_retreat_chance", "price", "paid_by", "outcome", "died")
    assert [[row[key] for key in keys] for row in rows(campaign)] == [
        ["Gate", "1.0", "0.0", "2", "Pip 2", "won", ""],
        ["Stair", "1.0", "0.333333", "3", "Pip 3", "retreat", ""],
        ["Roof", "1.0", "0.5", "1", "Pip 1", "won", "Pip"],
    ]
    text = campaign.export("playtest")
    assert "Price: 6 rolled, 3 expected, 6 paid" in text and "Retreats: 1. Deaths: 1" in text
    assert "retreat: 2, where the odds expected 0.83" in text
    assert rfyd("export", "Tale", "-f", "playtest").stdout == text
    assert "Retreats: 1. Deaths: 1" in campaign.play("/playtest")["text"]


def test_the_forecast_counts_named_tracks_and_the_rules_of_the_day(played):
    # Doubled, the costs are 2, 4 and 6. With no mercy 4 and 6 kill Pip, but Nerve holds the 4.
    campaign = played(
        *(PIP, "/track Pip Nerve size=4", "/variant draft cost=double mercy=off", ROLL.format("Gate", 2)),
        *("/narrate 2 on=Pip track=Nerve", "/finish", "/variant draft"),
    )
    [row] = rows(campaign)
    assert (row["expected_price"], row["death_or_retreat_chance"]) == ("2.0", "0.166667")
    assert row["paid_by"] == "Pip's Nerve 4"
    assert "[added to the draft]: Pip's Nerve 4." in campaign.export("rules")


@pytest.mark.parametrize("goal", ["=1+1", "+1", "-1", "@SUM(A1)", "1/2"])
def test_a_goal_stays_text_in_a_spreadsheet(played, goal):
    assert rows(played(PIP, ROLL.format(f'"{goal}"', 6)))[0]["goal"] == f"'{goal}"


def test_your_rules_mark_the_changes_and_nothing_else(played):
    campaign = played(PIP)
    assert "[" not in campaign.export("rules")
    campaign.play("/variant draft die=d8")
    campaign.play("/rule ties succeed")
    text = campaign.export("rules")
    assert "one d8 [changed from the draft: d6]" in text and "ties: succeed [changed from: fail]" in text
    assert text.count("[") == 2
    assert campaign.play("/rules full=yes")["text"].strip() == text.strip()
