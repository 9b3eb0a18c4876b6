"""Finding a port and an address, and running the server."""

import errno
import os
import signal
import socket
from ipaddress import ip_address

import ifaddr
import uvicorn

from rfyd.errors import NotAllowed
from rfyd.web.app import create_app
from rfyd.web.server_state import ServerState

NEARBY_PORTS = 10
EVERYWHERE = "0.0.0.0"


def listen(address: str, port: int) -> socket.socket:
    """A socket on this port, or on a nearby one if it is busy: drafts and cookies last only while the port does."""
    failure = OSError()
    for candidate in (*range(port, min(port + NEARBY_PORTS, 65_536)), 0):
        if candidate and _would_be_shared(address, candidate):
            continue
        try:
            return socket.create_server((address, candidate))
        except OSError as error:
            failure = error
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                break
    raise NotAllowed(f"Cannot listen on {address}: {failure.strerror}.")


def _would_be_shared(address: str, port: int) -> bool:
    """macOS and Windows let a server on every address share a port with one on a single address, which then answers."""
    for other in ("127.0.0.1", *own_addresses()) if address == EVERYWHERE else (EVERYWHERE,):
        with socket.socket() as trial:
            if os.name == "posix":  # the closed connections of a server that has stopped do not count
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                trial.bind((other, port))
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    return True
    return False


def own_addresses() -> list[str]:
    """This machine's addresses on its networks, with those of a home router first."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [each for each in found if not (ip_address(each).is_loopback or ip_address(each).is_link_local)]
    return sorted(usable, key=lambda each: (not each.startswith("192.168."), not each.startswith("10.")))


def run(server_state: ServerState, listener: socket.socket) -> None:
    """Serve until Ctrl-C."""
    # Without this, a small reply on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        create_app(server_state),
        log_level="error",
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    # uvicorn takes Ctrl-C only once its loop runs, and an exception before that would print a warning.
    before = signal.signal(signal.SIGINT, server.handle_exit)
    try:
        with server_state.syncer.running():
            server.run([listener])
    finally:
        signal.signal(signal.SIGINT, before)
