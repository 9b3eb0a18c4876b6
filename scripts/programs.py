"""Finds or installs the programs that the tests need."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from environment import BIN, ROOT

APACHE = Path("/usr/sbin/apache2")
ESLINT = ROOT / "build" / "eslint"
_ESLINT_PACKAGES = ("eslint@9.39.1", "@eslint/js@9.39.1", "globals@17.15.1")


def run(*command: str) -> bool:
    return subprocess.call(command, cwd=ROOT) == 0


def apt_install(*packages: str) -> bool:
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    return run("apt-get", "update", "-qq") and run("apt-get", "install", "-y", "-qq", *packages)


def ensure_node() -> None:
    if not (shutil.which("node") and shutil.which("npm")) and not apt_install("nodejs", "npm"):
        sys.exit("The tests build the pocket app, which needs Node.js 18 or newer. Put `node` and `npm` on PATH.")


def ensure_eslint() -> None:
    installed, wanted = ESLINT / "installed.txt", " ".join(_ESLINT_PACKAGES)
    if installed.exists() and installed.read_text(encoding="utf-8") == wanted:
        return
    npm = shutil.which("npm") or "npm"  # on Windows it is npm.cmd
    options = ("--loglevel=error", "--no-save", "--no-audit", "--ignore-scripts", "--prefix", str(ESLINT))
    if not run(npm, "install", *options, *_ESLINT_PACKAGES):
        sys.exit("npm could not install ESLint.")
    installed.write_text(wanted, encoding="utf-8")


def ensure_webdav_servers() -> None:
    """Syncing is tested against two: rclone, and Apache, which can also send a browser's CORS headers."""
    missing = ["rclone"] * (not shutil.which("rclone")) + ["apache2-bin"] * (not APACHE.exists())
    if missing and not apt_install(*missing):
        sys.exit(f"The tests of syncing need Debian's {' and '.join(missing)}.")


def ensure_chromium() -> None:
    """The browser tests never skip: use Debian's Chromium, or else the one on PATH, or else Playwright's."""
    if shutil.which("chromium-headless-shell"):  # much quicker than the whole browser, so worth installing beside it
        return
    if apt_install("chromium-headless-shell") or apt_install("chromium"):
        return
    if shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    if not run(str(BIN / "playwright"), "install", "chromium"):
        sys.exit("The browser tests need Chromium, and none could be installed. Put `chromium` on PATH.")
