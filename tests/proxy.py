"""An HTTPS proxy on loopback, whose connections a test can cut or silence."""

import asyncio
import re
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager, suppress
from threading import Thread


class Proxy:
    """Like nginx as it comes, it sends the server's own address as the Host, and says nothing of HTTPS."""

    def __init__(self, url, loop):
        self.url, self.target_port, self._loop = url, 0, loop
        self.is_down = self.cuts_after_a_write = False
        self._open, self._streams, self._silent = set(), set(), set()

    def cut(self):
        """Breaks every connection, and refuses new ones while `is_down`."""
        self.is_down = True
        for writer in self._open.copy():
            self._loop.call_soon_threadsafe(writer.transport.abort)

    def silence_streams(self):
        """The open event streams stay open, but carry nothing ever again."""
        self._silent |= self._streams

    async def relay(self, from_browser, to_browser):
        self._open.add(to_browser)
        with suppress(OSError):
            if not self.is_down:
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target_port)
                wrote = []
                with closing(to_server):
                    await asyncio.gather(
                        self._requests(from_browser, to_server, wrote), self._replies(from_server, to_browser, wrote)
                    )
        self._open.discard(to_browser)
        to_browser.transport.abort()

    async def _requests(self, reader, writer, wrote):
        with suppress(OSError):
            while data := await reader.read(65536):
                if data.startswith(b"POST ") and self.cuts_after_a_write:
                    wrote.append(True)
                writer.write(re.sub(rb"\r\nHost: [^\r]*", b"\r\nHost: 127.0.0.1:%d" % self.target_port, data))
        writer.close()

    async def _replies(self, reader, writer, wrote):
        while data := await reader.read(65536):
            if wrote:
                self.cuts_after_a_write = False
                return self.cut()
            if b"text/event-stream" in data:
                self._streams.add(writer)
            if writer not in self._silent:
                writer.write(data)
        return writer.close()


@contextmanager
def https_proxy(folder, name):
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    subject = ["-subj", f"/CN={name}", "-newkey", "rsa:2048", "-nodes"]
    command = ["openssl", "req", "-x509", *subject, "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    listener, loop, stop = socket.create_server(("127.0.0.1", 0)), asyncio.new_event_loop(), asyncio.Event()
    proxy = Proxy(f"https://{name}:{listener.getsockname()[1]}", loop)

    async def serve():
        server = await asyncio.start_server(proxy.relay, sock=listener, ssl=tls)
        await stop.wait()
        server.close()

    def run():
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(serve())

    (thread := Thread(target=run, daemon=True)).start()
    try:
        yield proxy
    finally:
        proxy.cut()
        loop.call_soon_threadsafe(stop.set)
        thread.join(10)
