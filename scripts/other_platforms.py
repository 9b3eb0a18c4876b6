"""Sets up each platform of `scripts/test-platforms` on Debian, and runs its tests there."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from environment import BIN, ROOT, fingerprint
from programs import apt_install, ensure_chromium, ensure_node

CACHE = ROOT / "build" / "platforms"
PYTHON = BIN / "python"
_COUNTS = re.compile(r"\d+ (passed|failed|skipped|errors?|problems?)\b.*?(?= in \d|$)")
_ON_WINDOWS = (
    "tests/campaign tests/bestiary tests/tables/test_shelf.py tests/export/test_restore.py tests/test_format_1.py "
    "tests/tables/test_cli.py tests/export/test_cli.py tests/terminal/test_piped.py tests/test_other_systems.py "
    "tests/test_setting_up.py tests/web/test_http.py tests/web/test_coop.py tests/web/test_invitations.py "
    "tests/faults/test_server.py tests/faults/test_sync_folder.py"
)


class SetUpError(Exception):
    """Its message says what is missing."""


class Result(NamedTuple):
    passed: bool
    counts: str


def windows(arguments: list[str]) -> Result:
    """the storage, program and server tests, on Windows itself or under Wine"""
    pytest = ("-m", "pytest", "-q", "-n", "auto", "-m", "not browser", "-o", f"testpaths={_ON_WINDOWS}", *arguments)
    if os.name == "nt":
        return _test(PYTHON, *pytest)
    _need(wine="wine wine64")
    folder = _conda("windows", "--platform", "win-64", "python=3.11")  # 3.12 crashes in Wine 8
    wine = {"WINEPREFIX": str(CACHE / "wine"), "WINEDEBUG": "-all", "WINEPATH": str(folder / "Library" / "bin")}
    python = ("wine", folder / "python.exe")
    with _once_for_each_pyproject(folder) as needed:
        if needed:
            project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
            wanted = project["dependencies"] + project["optional-dependencies"]["dev"]
            wanted = [each for each in wanted if not each.startswith(("import-linter", "mypy", "ruff"))]
            wanted += ["colorama", "editables", "pip"]  # this pip would not see that Windows needs the first
            wheels = ("--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:", "--no-compile")
            _set_up(PYTHON, "-m", "pip", "install", "-qU", *wheels, "-t", folder / "Lib" / "site-packages", *wanted)
            offline = ("--no-index", "--no-deps", "--no-build-isolation")
            _set_up(*python, "-m", "pip", "install", "-q", *offline, "--editable", ".", **wine)
    return _test(*python, *pytest, **wine)


def firefox(arguments: list[str]) -> Result:
    """the main ways of playing, served and pocket, in Debian's Firefox"""
    _need(**{"firefox-esr": "firefox-esr"})
    drivers = _conda("geckodriver", "geckodriver") / "bin"
    return _in_browser("firefox", arguments, PATH=f"{os.environ['PATH']}{os.pathsep}{drivers}")


def webkit(arguments: list[str]) -> Result:
    """the same in WebKitGTK, which shares its engine with Safari"""
    _need(WebKitWebDriver="webkit2gtk-driver", xauth="xauth", **{"xvfb-run": "xvfb"})
    return _in_browser("webkit", arguments)


def pyodide(arguments: list[str]) -> Result:
    """the core tests, on the pocket app's Python"""
    ensure_node()
    return _test(PYTHON, "scripts/pocket", "test-core", *arguments)


def newest(arguments: list[str]) -> Result:
    """the whole suite, on conda-forge's newest Python and SQLite"""
    ensure_chromium()
    ensure_node()
    folder = _conda("newest", "python", "pip")
    python = folder / "bin" / "python"
    with _once_for_each_pyproject(folder) as needed:
        if needed:
            _set_up(python, "-m", "pip", "install", "-q", "--no-compile", "--editable", ".[dev]")
    _set_up(python, "-c", "import sqlite3, sys; print('Python', sys.version, 'with SQLite', sqlite3.sqlite_version)")
    return _test(python, "-m", "pytest", "-q", "-n", "auto", *arguments)


def sqlite(arguments: list[str]) -> Result:
    """the storage tests on SQLite 3.44.2, whose check of a read-only file always fails"""
    older = str(_conda("sqlite", "libsqlite=3.44.2") / "lib" / "libsqlite3.so.0")
    _set_up(PYTHON, "-c", "import sqlite3; assert sqlite3.sqlite_version == '3.44.2'", LD_PRELOAD=older)
    return _test(PYTHON, "-m", "pytest", "-q", "tests/campaign", "tests/faults", *arguments, LD_PRELOAD=older)


def oldest(arguments: list[str]) -> Result:
    """no browser: checks the styles and scripts against MDN's data on the oldest ones supported"""
    ensure_node()
    _set_up("npm", "install", "--silent", "--no-save", "--ignore-scripts", "--prefix", CACHE / "scan", *_SCANNERS)
    return _test("node", "scripts/oldest_browsers.mjs", CACHE / "scan")


_SCANNERS = ("@mdn/browser-compat-data@8.1.9", "acorn@8.19.0", "css-tree@3.2.1")
PLATFORMS: dict[str, Callable[[list[str]], Result]] = {
    run.__name__: run for run in (windows, firefox, webkit, oldest, pyodide, newest, sqlite)
}


def _in_browser(name: str, arguments: list[str], **variables: str) -> Result:
    ensure_node()
    files = ("tests/web/slow_served_in_other_browsers.py", "tests/pocket/slow_other_browsers.py")
    return _test(PYTHON, "-m", "pytest", "-q", *files, "-k", name, *arguments, **variables)


def _need(**packages_by_program: str) -> None:
    missing = " ".join(packages for program, packages in packages_by_program.items() if not shutil.which(program))
    if missing and not apt_install(*missing.split()):
        raise SetUpError(f"It needs Debian's {missing}. Install that, or run this as root.")


def _conda(name: str, *wanted: str) -> Path:
    """A folder with these packages from conda-forge."""
    folder = CACHE / name
    if not (folder / "created").exists():
        if not shutil.which("micromamba"):
            raise SetUpError("It needs packages from conda-forge. Put `micromamba` on PATH.")
        shutil.rmtree(folder, ignore_errors=True)
        _set_up("micromamba", "create", "-qy", "--prefix", folder, "--channel", "conda-forge", *wanted)
        (folder / "created").touch()
    return folder


@contextmanager
def _once_for_each_pyproject(folder: Path) -> Iterator[bool]:
    stamp, wanted = folder / "installed", fingerprint()
    yield not stamp.exists() or stamp.read_text() != wanted
    stamp.write_text(wanted)


def _set_up(*command: str | Path, **variables: str) -> None:
    if not _test(*command, **variables).passed:
        raise SetUpError(f"`{Path(command[0]).name}` failed while setting up; its message is above.")


def _test(*command: str | Path, **variables: str) -> Result:
    """Show the output as it comes, and keep its last counts. Python under Wine works only between pipes."""
    output = b""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | variables, **pipes) as process:
        process.stdin.close()
        while chunk := process.stdout.read1():
            output += chunk
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    counts = [found[0] for line in output.decode(errors="replace").splitlines() if (found := _COUNTS.match(line))]
    return Result(process.returncode == 0, counts[-1] if counts else "it ended before it counted anything")
