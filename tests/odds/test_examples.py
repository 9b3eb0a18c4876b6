import json
import shlex

import pytest
from click.testing import CliRunner
from program import EXAMPLES

from rfyd.cli.odds import odds_command

CASES = [
    case
    for file in ("odds.json", "variants.json")
    for case in json.loads((EXAMPLES / file).read_text(encoding="utf-8"))["cases"]
] + json.loads((EXAMPLES / "adventure.json").read_text(encoding="utf-8"))["odds"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["args"])
def test_every_example_gets_its_answer(case):
    result = CliRunner().invoke(odds_command, [*shlex.split(case["args"]), "--json"], catch_exceptions=False)
    printed = json.loads(result.stdout)
    assert {key: printed[key] for key in case["answer"]} == case["answer"]
    assert printed.get("exact", True)
