"""A player at the app that runs inside a browser, and builds of it with something changed."""

import gzip
import json
import os
import shutil
import signal
import struct
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect
from pocket_build import python_files, site
from screens import CHROMIUMS, PHONE, Screen

PATIENCE_MS = 90_000  # Python takes seconds to start, and many times that on a busy machine


class PocketScreen(Screen):
    """`tab` is the shell, and `page` the app in its frame."""

    newcomer = False

    def __init__(self, context, url):
        self.context, self.url, self.phone, self.errors = context, url, True, []
        context.set_default_timeout(PATIENCE_MS)
        self.tab = context.new_page()
        self.tab.on("pageerror", lambda error: self.errors.append(str(error)))
        self.tab.on("console", lambda line: "Traceback" in line.text and self.errors.append(line.text))
        self.page = self.tab.frame_locator("iframe")
        self.journal, self.dialog = self.page.locator("#journal"), self.page.locator("#dialog")
        self.composer = self.page.get_by_role("textbox", name="Story")

    @property
    def frame(self):
        return self.tab.frames[-1]

    @property
    def route(self):
        return self.frame.url.partition("/~app")[2].partition("?")[0]

    def open(self, route=""):
        self.tab.goto(self.url + (route and f"#{route}"))
        self.page.locator("html:not([data-loading]) main").wait_for()
        return self

    def python_started(self):
        self.tab.locator("html[data-python=ready]").wait_for(state="attached")

    def reads(self, text):
        expect(self.journal).to_contain_text(text, timeout=PATIENCE_MS)

    def plays(self, line):
        self.write(line)
        self.reads(line)

    def back(self):
        self.tab.evaluate("history.back()")

    def looks_for_updates(self):
        self.tab.evaluate("dispatchEvent(new Event('online'))")

    def get(self, route):
        return self.tab.evaluate("async route => (await fetch(`~app${route}`)).text()", route)

    def restore(self, path):
        self.upload("Open a file", path, "Add it")

    def upload(self, opener, path, button):
        self.opens(opener, opener)
        self.dialog.locator("input[type=file]").set_input_files(path)
        self.tap(button, self.dialog)
        expect(self.dialog).to_be_hidden(timeout=PATIENCE_MS)

    def saves(self, button, within=None):
        with self.tab.expect_download() as download:
            self.tap(button, within)
        return Path(download.value.path())

    def exports(self, label):
        """The text of the file that this button of the Export dialog puts on the disk."""
        self.opens("Menu", "")
        self.opens("Save or open a file", "Save or open", self.dialog)
        self.opens("Export", "Take it with you", self.dialog)
        file = self.saves(label, self.dialog)
        self.tap("Close", self.dialog)
        expect(self.dialog).to_be_hidden()
        return file.read_text(encoding="utf-8")


def phone(browser, url):
    return PocketScreen(browser.new_context(reduced_motion="reduce", **PHONE), url)


@contextmanager
def own_chromium(playwright, profile, *more_options):
    """A browser whose storage is on disk, with its context. All its processes are in one group, to kill or to weigh."""
    program = next(filter(None, map(shutil.which, CHROMIUMS)), playwright.chromium.executable_path)
    options = ["--headless", "--disable-gpu", "--no-first-run", "--no-proxy-server", "--window-size=400,800"]
    options += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--force-prefers-reduced-motion"]
    options += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={profile}", "--remote-debugging-port=0"]
    with subprocess.Popen(
        [program, *options, *more_options], stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if line.startswith("DevTools listening"))
            browser = playwright.chromium.connect_over_cdp(address, timeout=PATIENCE_MS)
            yield process, browser.contexts[0]
            if process.poll() is None:
                with suppress(Exception):  # it may hang up before it answers
                    browser.new_browser_cdp_session().send("Browser.close")
                process.wait(60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


class Build:
    """A built folder, read back so that it can be changed and written elsewhere."""

    def __init__(self, folder):
        release = json.loads((folder / "release.json").read_text())
        self.formats = release["formats"]
        self.files = {
            path: gzip.decompress((folder / "packed" / f"{file['hash']}.bin").read_bytes())
            for path, file in release["files"].items()
        }

    def replace(self, path, old, new):
        assert self.files[path].count(old.encode()) == 1, f"{path} no longer has {old}"
        self.files[path] = self.files[path].replace(old.encode(), new.encode())
        return self

    def replace_module(self, path, source):
        bundle = self.files["python/rfyd.bundle"]
        at = 4 + struct.unpack_from(">I", bundle)[0]
        files = {}
        for name, size in json.loads(bundle[4:at]):
            files[name], at = bundle[at : at + size], at + size
        del files[f"{path}c"]
        self.files["python/rfyd.bundle"] = python_files.pack(files | {path: source.encode()})
        return self

    def write(self, folder):
        with site.only_build():
            site.write(folder, self.files, self.formats)
        return folder
