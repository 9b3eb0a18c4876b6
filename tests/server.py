"""`rfyd serve` on loopback: in a thread of the test, or in a process of its own that the test can kill."""

import logging.config
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from tempfile import TemporaryFile
from threading import Thread
from unittest.mock import patch

import uvicorn
from program import RFYD, rfyd

LINK = re.compile(r"(http://[^/]+:(\d+))\S*")


@dataclass
class Address:
    start: str  # the host's link, which the terminal shows
    url: str
    port: int

    @property
    def token(self):
        return self.start.rpartition("/")[2]

    @property
    def headers(self):
        """What a program sends to be the host."""
        return {"Authorization": f"Bearer {self.token}"}

    def admit(self, context):
        """Make a browser the host's, without the time that loading the link takes."""
        context.add_cookies([{"name": "rfyd-host", "value": self.token, "url": self.url, "httpOnly": True}])


@dataclass
class ThreadServer(Address):
    printed: str  # all that the terminal shows


@contextmanager
def serve_in_thread(home, *options):
    """The quick one: templates are compiled once for all tests. A request that ends in an exception fails the test."""
    with (
        patch.dict(os.environ, RFYD_HOME=str(home)),
        patch.object(uvicorn.Server, "run", autospec=True) as run,
        patch.object(logging.config, "dictConfig"),
    ):
        done = rfyd("serve", "--no-browser", "--port", 0, *options)
    assert done.returncode == 0, done.stderr
    server, sockets = run.call_args.args
    (thread := Thread(target=server.run, args=[sockets], daemon=True)).start()
    log, errors = logging.getLogger("uvicorn.error"), BufferingHandler(capacity=10_000)
    errors.addFilter(lambda record: record.thread == thread.ident)  # the last test's server may still be stopping
    log.addHandler(errors)
    found = LINK.search(done.stdout)
    try:
        yield ThreadServer(found[0], found[1], int(found[2]), done.stdout)
    finally:
        log.removeHandler(errors)
        server.should_exit = True
    assert [errors.format(record) for record in errors.buffer if record.exc_info] == []


@dataclass
class Server(Address):
    process: subprocess.Popen

    def stop(self):
        if self.process.poll() is None:
            # On Windows, Ctrl-C cannot be sent to one process alone.
            self.process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
        try:
            self.process.wait(10)
        finally:
            self.process.kill()


@contextmanager
def serve(home, *options, port=0):
    """For tests of starting, stopping and being killed."""
    command = [RFYD, "serve", "--no-browser", "--port", str(port), *options]
    with (
        TemporaryFile() as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8", env=os.environ | {"RFYD_HOME": str(home)}
        ) as process,
    ):
        found = LINK.search(process.stdout.readline())
        server = Server(found[0], found[1], int(found[2]), process) if found else None
        try:
            if server:
                yield server
        finally:
            if server:
                server.stop()
            errors.seek(0)
            printed = errors.read().decode()
            assert server and "Traceback" not in printed, printed
