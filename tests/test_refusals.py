"""A refusal keeps its cause apart from its advice, and names its field."""

import ast
import re
from pathlib import Path

import pytest

import rfyd
from rfyd.language.verb_lookup import all_verbs

SOURCE = Path(rfyd.__file__).parent
REFUSALS = {"NotUnderstood", "NotAllowed", "Ambiguous", "StorageError", "NeedsAnswer", "WouldReplace", "NoCampaign"}
REFUSALS |= {"Unreadable", "Damaged", "PicturesMissing", "Forbidden", "TooLarge"}
SHELL = re.compile(r"\brfyd (attach|backup|bestiary|export|lab|list|merge|new|odds|play|restore|roll|serve|tables)\b")
COMMAND = re.compile(r"(?<![\w/.:}])/([a-z]{2,}\b|\{)")
KEY = re.compile(r"\b([a-z_]+)=")
# Only a typed line can meet these, so their causes may speak of commands and keys.
LINES_ONLY = ("play.py", "language/arguments", "language/parser", "language/queries", "language/typos", "language/verb")
# These tell how to start the server or to reach it, which no page can do.
SERVER_START = ("web/request.py", "web/routes/coop.py")


def causes():
    """Each refusal's file, and the words of its cause, with {} for what is filled in."""
    for path in SOURCE.rglob("*.py"):
        name = path.relative_to(SOURCE).as_posix()
        if name.startswith(("cli/", "terminal/")):
            continue
        tree = ast.parse(path.read_text(encoding="utf-8"))
        constants = {ast.unparse(each.targets[0]): each.value for each in tree.body if isinstance(each, ast.Assign)}
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and ast.unparse(call.func) in REFUSALS and call.args:
                yield name, words_of(constants.get(ast.unparse(call.args[0]), call.args[0]))


def words_of(node):
    if isinstance(node, ast.Constant):
        return str(node.value)
    words = "".join(map(words_of, ast.iter_child_nodes(node)))
    return f"{{{words}}}" if isinstance(node, ast.FormattedValue) else words


def test_no_cause_names_what_a_form_cannot_show():
    keys = {field.key for verb in all_verbs() for field in verb.fields}
    found = list(causes())
    assert len(found) > 300
    assert [each for each in found if SHELL.search(each[1]) and not each[0].startswith(SERVER_START)] == []
    for_forms = [each for each in found if not each[0].startswith(LINES_ONLY)]
    assert [each for each in for_forms if COMMAND.search(each[1]) or set(KEY.findall(each[1])) - keys] == []


def refusal_of(*lines):
    campaign = rfyd.Campaign.create("Tale")
    for line in lines[:-1]:
        campaign.play(line, author="Noor")
    with pytest.raises(rfyd.Refusal) as refusal:
        campaign.play(lines[-1])
    return refusal.value.as_json()


def test_the_error_is_the_cause_and_then_the_advice():
    assert refusal_of("/finish Done.") == {
        "ok": False,
        "kind": "not-allowed",
        "error": 'No conflict is open. Start one: /conflict goal="Take the tower"',
        "cause": "No conflict is open.",
        "advice": 'Start one: /conflict goal="Take the tower"',
    }


def test_a_friends_last_move_is_part_of_the_cause():
    reply = refusal_of("/hero Ada", "/finish Done.")
    assert reply["cause"].startswith("No conflict is open. The last move was Noor's")
    assert "tower\" The last move was Noor's" in reply["error"]


@pytest.mark.parametrize(
    ("line", "field"),
    [("/monster Ghoul damage=1d", "damage"), ("/test str use=Juggler", "use"), ("/test str help=Nobody", "help")],
)
def test_a_refused_value_names_its_field(line, field):
    assert refusal_of("/hero Ada", line)["field"] == field
