"""A keyring in a file, for tests that must not touch the system's own."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend


class FileKeyring(KeyringBackend):
    priority = 1

    def _all(self):
        path = Path(os.environ["TEST_KEYRING"])
        return path, json.loads(path.read_bytes()) if path.exists() else {}

    def get_password(self, service, username):
        return self._all()[1].get(f"{service} {username}")

    def set_password(self, service, username, password):
        path, kept = self._all()
        path.write_text(json.dumps(kept | {f"{service} {username}": password}), encoding="utf-8")
