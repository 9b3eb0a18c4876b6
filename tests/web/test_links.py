"""Every link and every dialog that a player can reach opens, whatever the house rules."""

import re
from html import unescape

import pytest

from rfyd.rules import house

# The values of the rules that offer no fixed choice, or that take a table.
TYPED = {
    "scenes_per_level": "1",
    "oracle": "Sparks/Theme",
    "oracle_likely": "Sparks/Action",
    "oracle_unlikely": "Sparks/Theme",
    "conflict_danger": "1,2,3,13",
    "conflict_difficulty": "0,0,1,1",
    "conflict_cap": "2",
    "conflict_overflow": "0",
    "conflict_resources": "0",
    "conflict_resource_dice": "0",
    "conflict_resource_nulls": "2",
}
VALUES = {name: [*house.choices(name), *TYPED.get(name, "").split()] for name in house.MEANINGS}
TARGET = re.compile(r'<a\b[^>]* href="(/[^"#]*)|data-dialog="([^"]+)"')


def reachable(client, start):
    """The status of all that the play screen and its dialogs lead to. Other pages are opened, and not explored."""
    base = re.search('data-base="([^"]+)"', client.get(start).text)[1]
    opened, waiting = {}, [(start, True)]
    while waiting:
        address, explore = waiting.pop()
        if address in opened:
            continue
        reply = client.get(address, follow_redirects=True)
        opened[address] = reply.status_code
        for link, dialog in TARGET.findall(reply.text) if explore else []:
            target = unescape(link or dialog)
            waiting.append((target if target.startswith("/") else f"{base}/dialogs/{target}", bool(dialog)))
    return opened


# Each rule stands alone, so one campaign tries a value of every rule at once.
@pytest.mark.parametrize("turn", range(max(map(len, VALUES.values()))))
def test_every_link_opens_under_every_house_rule(client, tale, turn):
    for name, values in VALUES.items():
        tale.play(f"/rule {name} {values[turn % len(values)]}")
    opened = reachable(client, "/campaigns/Tale")
    assert {"odds", "rules", "lab", "house-rules", "chances"} <= {
        re.sub(r".*/", "", each.split("?")[0]) for each in opened
    }
    assert {address: status for address, status in opened.items() if status != 200} == {}
