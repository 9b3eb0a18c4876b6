"""Real WebDAV servers on loopback. Each serves a folder to one user."""

import base64
import hashlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from programs import APACHE

USER, PASSWORD = "ada@example.org", "mäp: 7/eels"
_MODULES = "mpm_event authn_core authn_file authz_core authz_user auth_basic dav dav_fs headers rewrite alias"
_APACHE = """
ServerName localhost
Listen 127.0.0.1:{port}
PidFile {home}/pid
DefaultRuntimeDir {home}
ErrorLog {home}/errors
DocumentRoot {home}/files
DavLockDB {home}/locks
{account}
RewriteEngine On
RewriteCond %{{REQUEST_METHOD}} OPTIONS
RewriteRule ^ - [R=204,L]
{cors}
# While a file of that name exists, it answers every request with that status, or every PUT with 507.
RewriteCond {home}/429 -f
RewriteRule ^ - [R=429,L]
Header always set Retry-After 120
RewriteCond {home}/507 -f
RewriteCond %{{REQUEST_METHOD}} PUT
RewriteRule ^ - [R=507,L]
{more}
<Directory {home}/files>
  Dav On
  AuthType Basic
  AuthName dav
  AuthUserFile {home}/users
  Require valid-user
</Directory>
"""
_CORS = """
Header always set Access-Control-Allow-Origin *
Header always set Access-Control-Allow-Methods "GET, PUT, PROPFIND, MKCOL"
Header always set Access-Control-Allow-Headers "Authorization, Content-Type, Depth"
Header always set Access-Control-Expose-Headers Retry-After
"""


class Server(NamedTuple):
    url: str
    home: Path

    @property
    def files(self):
        return self.home / "files"

    @contextmanager
    def answering(self, status):
        """Only Apache does this."""
        (switch := self.home / str(status)).touch()
        yield
        switch.unlink()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _serving(command_for):
    """Its folder is open to all, since Apache serves as another user when root starts it."""
    home, port = Path(tempfile.mkdtemp(prefix="dav")), _free_port()
    (home / "files").mkdir()
    for folder in (home, home / "files"):
        folder.chmod(0o777)
    process = subprocess.Popen(command_for(home, port), stderr=subprocess.PIPE, start_new_session=True)
    try:
        while True:
            assert process.poll() is None, process.stderr.read()
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", home)
    finally:
        process.terminate()
        process.communicate()
        shutil.rmtree(home, ignore_errors=True)


def rclone():
    def command(home, port):
        access = ("--addr", f"127.0.0.1:{port}", "--user", USER, "--pass", PASSWORD)
        options = ("--config", os.devnull, "--dir-cache-time", "0s", "--log-file", home / "errors")
        return ["rclone", "serve", "webdav", home / "files", *access, *options]

    return _serving(command)


def apache(*, cors=True, more=""):
    def command(home, port):
        hashed = base64.b64encode(hashlib.sha1(PASSWORD.encode()).digest()).decode()
        (home / "users").write_text(f"{USER}:{{SHA}}{hashed}\n", encoding="utf-8")
        modules = "".join(
            f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n" for name in _MODULES.split()
        )
        account = "User nobody\nGroup nogroup" if os.geteuid() == 0 else ""
        settings = _APACHE.format(home=home, port=port, account=account, cors=_CORS * cors, more=more)
        (home / "conf").write_text(modules + settings, encoding="utf-8")
        return [APACHE, "-f", home / "conf", "-DFOREGROUND"]

    return _serving(command)
