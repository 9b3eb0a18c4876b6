"""`scripts/run`, in a copy of the scripts. Its pip and rfyd are stand-ins, so nothing is downloaded."""

import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from unittest.mock import patch

import pytest
from program import ROOT


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("run", "environment.py"):
        (tmp_path / "scripts").mkdir(exist_ok=True)
        shutil.copy(ROOT / "scripts" / name, tmp_path / "scripts")
    (tmp_path / "pyproject.toml").touch()
    create = venv.create

    def create_with_a_pip_that_counts(folder, **options):
        create(folder, **options | {"with_pip": False})
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
        (packages / "pip.py").write_text("if __name__ == '__main__': open('installs', 'a').write('+')")

    monkeypatch.setattr(venv, "create", create_with_a_pip_that_counts)
    return tmp_path


def prepare(checkout):
    """How many installs there have been."""
    runpy.run_path(str(checkout / "scripts" / "environment.py"))["prepare"]()
    return len((checkout / "installs").read_text())


@pytest.mark.posix
def test_the_environment_links_to_its_python_and_is_rebuilt_when_that_is_gone(checkout):
    python = checkout / ".venv" / "bin" / "python"
    assert [prepare(checkout), prepare(checkout)] == [1, 1]
    assert python.resolve() == Path(sys._base_executable).resolve()  # this run's own may be a copy

    (theirs := checkout / ".venv" / "added by hand").touch()
    (checkout / "pyproject.toml").write_text("# a new version")
    assert (prepare(checkout), theirs.exists()) == (2, True)

    for link in python.parent.glob("python*"):
        link.unlink()
        link.symlink_to(checkout / "moved away")
    assert [prepare(checkout), prepare(checkout)] == [3, 3]

    # As after an upgrade in place, the Python runs but looks for its packages in another folder.
    shutil.rmtree(checkout / ".venv" / "lib")
    assert prepare(checkout) == 4


def test_ctrl_c_while_setting_up_is_one_line_and_the_next_run_finishes(checkout, capfd):
    with patch("subprocess.call", side_effect=KeyboardInterrupt), pytest.raises(SystemExit, match="130"):
        prepare(checkout)
    assert capfd.readouterr().err.endswith("Stopped. The next run finishes setting up.\n")
    assert prepare(checkout) == 1


def test_on_windows_ctrl_c_is_left_to_rfyd(checkout):
    as_on_windows = f"""
import os, signal, subprocess, sys
sys.path.insert(0, {str(checkout / "scripts")!r})
import environment
environment.prepare = lambda: None
subprocess.call = lambda command: signal.raise_signal(signal.SIGINT) or 7
os.name = "nt"
exec(open({str(checkout / "scripts" / "run")!r}).read())
"""
    done = subprocess.run([sys.executable, "-c", as_on_windows], input=b"", capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (7, b"")
