"""Firefox and WebKit, which Playwright drives only in builds of its own. This speaks plain WebDriver to Debian's."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

PATIENCE = 90  # seconds
_NEEDS = {
    "firefox": ("geckodriver", "firefox-esr"),
    "webkit": ("WebKitWebDriver", "xvfb-run"),
}


class Session:
    def __init__(self, client, capabilities, downloads):
        self._client, self._path, self._downloads = client, "", downloads
        started = self.call("POST", "", capabilities={"alwaysMatch": capabilities})
        self._path = f"/{started['sessionId']}"
        self.version = started["capabilities"]["browserVersion"]
        self.call("POST", "/timeouts", script=PATIENCE * 1000)

    def call(self, method, path, **body):
        response = self._client.request(method, f"/session{self._path}{path}", json=body if method == "POST" else None)
        if response.is_error:
            raise RuntimeError(response.text)
        return response.json()["value"]

    def goto(self, url):
        self.call("POST", "/url", url=url)

    def run(self, body, *arguments):
        """The result of the body of an async function, whose arguments are `args`. Return no element of a frame."""
        script = f"return (async (...args) => {{ {body} }})(...arguments)"
        return self.call("POST", "/execute/sync", script=script, args=arguments)

    def wait_for(self, body, *arguments):
        """Runs it until it gives something, through any navigation."""
        deadline, last = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            try:
                if found := self.run(body, *arguments):
                    return found
            except RuntimeError as error:
                last = error
            time.sleep(0.3)
        raise AssertionError(f"Never true: {body} {arguments} ({last}); {self.run('return document.body.innerText')}")

    def downloaded(self, pattern):
        """The bytes of the file of such a name, once the browser has written all of it. The file is then removed."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            for file in self._downloads.glob(pattern):
                if file.stat().st_size:  # an empty one holds the name until the whole file takes its place
                    content = file.read_bytes()
                    file.unlink()
                    return content
            time.sleep(0.3)
        raise AssertionError(f"No {pattern} reached the disk, which has {list(self._downloads.iterdir())}")


@contextmanager
def _home_with_downloads():
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home = Path(name)
        (home / "Downloads").mkdir()
        (home / ".config").mkdir()
        (home / ".config" / "user-dirs.dirs").write_text('XDG_DOWNLOAD_DIR="$HOME/Downloads"\n')
        yield home


@contextmanager
def browser(name):
    """A session of "firefox" or "webkit", with a new profile."""
    if missing := [program for program in _NEEDS[name] if not shutil.which(program)]:
        raise RuntimeError(f"Put {' and '.join(missing)} on PATH.")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    if name == "firefox":
        command = ["geckodriver", f"--port={port}"]
        options = {"binary": shutil.which("firefox-esr"), "args": ["-headless"], "prefs": {"network.proxy.type": 0}}
        capabilities = {"moz:firefoxOptions": options}
    else:
        command, capabilities = ["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"], {}
    with (
        _home_with_downloads() as home,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=PATIENCE + 10) as client,
        subprocess.Popen(
            command,
            env=os.environ | {"HOME": str(home), "XDG_CONFIG_HOME": str(home / ".config"), "no_proxy": "127.0.0.1"},
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        ) as driver,
    ):
        try:
            for _ in range(PATIENCE * 5):
                with suppress(httpx.TransportError):
                    if client.get("/status").is_success:
                        break
                time.sleep(0.2)
            session = Session(client, capabilities, home / "Downloads")
            yield session
            session.call("DELETE", "")
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
