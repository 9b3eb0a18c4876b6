import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


@pytest.fixture
def tmp_path(tmp_path, request):
    """On a real disk, where the other tests' folders may be in memory.

    The kills at each step stay in memory: the system keeps what a killed program wrote, synced or not.
    """
    if "killed" in request.fixturenames:
        yield tmp_path
        return
    with TemporaryDirectory(dir=os.environ.get("TMPDIR", "/tmp")) as folder:
        yield Path(folder).resolve()
