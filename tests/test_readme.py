"""The README's examples run, and the docs' links and map of the code are true."""

import re
import shlex
import tomllib

import pytest
from program import ROOT, rfyd

README = (ROOT / "README.md").read_text(encoding="utf-8")
ARCHITECTURE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_the_python_example_prints_what_it_says(capsys):
    example = re.search(r"```python\n(.*?)```", README, re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("# ")[2]


def test_the_programs_examples_run(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "Dropbox").mkdir()
    (tmp_path / "my-tables").mkdir()
    (tmp_path / "my-tables" / "weather.csv").write_text("d4,Weather\n1-2,Fog\n3-4,Sun\n")
    lines = [
        shlex.split(call, comments=True)
        for line in README.splitlines()
        for call in line.split("&&")
        if line[:5] == "rfyd "
    ]
    calls = [words[1:] for words in lines if words[1:2] not in ([], ["serve"])]
    assert len(calls) == 6
    for call in calls:
        assert rfyd(*call, cwd=tmp_path).returncode == 0, call


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_in_the_docs_leads_somewhere():
    for page in PAGES:
        text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, path, anchor)
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in README] == []


def test_the_script_remakes_every_picture_and_each_is_shown():
    script = (ROOT / "scripts" / "screenshot.py").read_text(encoding="utf-8")
    made = set(re.findall(r'^    "([\w-]+)": \(', script, re.MULTILINE))
    shown = {name for page in PAGES for name in re.findall(r"pictures/([\w-]+)\.png", page.read_text(encoding="utf-8"))}
    assert made == shown == {path.stem for path in (ROOT / "docs").rglob("*.png")}


@pytest.mark.parametrize(("package", "heading"), [("rfyd", "src/rfyd/"), ("rfyd.campaign", "campaign/")])
def test_the_architecture_page_lists_the_layers_that_are_enforced(package, heading):
    table = ARCHITECTURE.split(f"| In `{heading}` |")[1].split("\n\n")[0]
    listed = [re.findall(r"`(\w+)(?:/|\.py)`", row.split("|")[1]) for row in table.splitlines()[2:]]
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]
    [layers] = [each["layers"] for each in contracts["contracts"] if each.get("containers") == [package]]
    assert listed == [layer.split(" | ") for layer in layers]


@pytest.mark.parametrize("name", ["architecture", "storage", "speed", "platforms"])
def test_every_path_on_a_contributors_page_exists(name):
    """A page may leave off the start of a path, as in `routes/play.py`."""
    files = [*ROOT.glob("*.*")]
    for folder in (".github", "benchmarks", "scripts", "src", "tests"):
        files += [path for path in (ROOT / folder).rglob("*") if path.is_file() and path.suffix != ".pyc"]
    known = "".join(f"/{path.relative_to(ROOT).as_posix()}\n" for path in files)
    text = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    named = re.findall(r"`(scripts/[\w.-]+|[\w./-]+(?:/|\.(?:py|m?js|md|toml|txt|yml)))`", text)
    assert named
    assert [path for path in named if (f"/{path}" if path.endswith("/") else f"/{path}\n") not in known] == []
