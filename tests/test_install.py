import json
import os
import subprocess
import sys
from importlib.util import find_spec
from zipfile import ZipFile

from program import ROOT


def run(*command, **options):
    done = subprocess.run([sys.executable, *command], capture_output=True, encoding="utf-8", timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_wheel_holds_every_file_and_plays_outside_the_checkout(tmp_path):
    offline = ["--no-build-isolation"] if find_spec("hatchling") else []
    run("-m", "pip", "wheel", "--no-deps", *offline, "--wheel-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    source = ROOT / "src"
    files = {path.relative_to(source).as_posix() for path in source.glob("rfyd/**/[!.]*") if path.is_file()}
    wanted = {name for name in files if "__pycache__" not in name}
    assert {"rfyd/py.typed", "rfyd/tables/packs/sparks.md", "rfyd/web/templates/play.html"} <= wanted
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted

    # The dependencies come from this environment, and the package from the wheel alone.
    site = tmp_path / "site"
    run("-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel)
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert run("-c", "import rfyd; print(rfyd.__file__)", **elsewhere).startswith(str(site))
    program = site / "bin" / "rfyd" if os.name == "posix" else "-mrfyd"
    run(program, "new", "Tale", **elsewhere)
    replies = run(program, "play", "Tale", "--json", input="/quickstart\n/test dex\nRain on the pier.\n", **elsewhere)
    assert [json.loads(reply)["ok"] for reply in replies.splitlines()] == [True] * 3
    assert "Rain on the pier." in run(program, "export", "Tale", "--format", "html", **elsewhere)


def test_no_package_has_more_than_twenty_modules():
    sizes = {each.parent.name: len(list(each.parent.glob("*.py"))) for each in (ROOT / "src").rglob("__init__.py")}
    assert {name: size for name, size in sizes.items() if size > 20} == {}
