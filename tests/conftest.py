import asyncio
import os
import shutil
import signal
import tempfile

import pytest
from hypothesis import HealthCheck, settings

# No limit on time, or a busy machine would fail a sound test.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A job started with & ignores Ctrl-C, and so would the programs that the tests stop with it.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

# With this set, every program that a test starts would compile its source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# Every move waits for the disk, so scratch folders go in memory where there is room. Those of faults/ stay on disk.
MEMORY = "/dev/shm"
if os.name == "posix" and os.access(MEMORY, os.W_OK) and shutil.disk_usage(MEMORY).free > 2**32:
    tempfile.tempdir = MEMORY

PLAYWRIGHT_LOOP = pytest.StashKey()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a library of its own."""
    folder = tmp_path / "library"
    monkeypatch.setenv("RFYD_HOME", str(folder))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyrings.FileKeyring")
    monkeypatch.setenv("TEST_KEYRING", str(tmp_path / "keyring.json"))
    return folder


@pytest.fixture(scope="session")
def browser(pytestconfig):
    """One Chromium for all the tests of a worker. Each test opens a context of its own in it."""
    from playwright.sync_api import sync_playwright
    from screens import launch

    with sync_playwright() as playwright:
        loop = pytestconfig.stash[PLAYWRIGHT_LOOP] = asyncio.get_running_loop()
        yield launch(playwright)
        asyncio._set_running_loop(loop)


def pytest_runtest_setup(item):
    """Playwright leaves its event loop marked as running, which would stop a later test from running one."""
    asyncio._set_running_loop(item.config.stash.get(PLAYWRIGHT_LOOP, None) if "browser" in item.fixturenames else None)


def pytest_configure(config):
    config.addinivalue_line("markers", "browser: plays in Chromium. The `browser` fixture sets it")
    config.addinivalue_line("markers", "posix: needs POSIX signals, limits, file modes or a pseudo-terminal")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if os.name != "posix" and item.get_closest_marker("posix"):
            item.add_marker(pytest.mark.skip("needs a POSIX system"))
    # The long tests go first, so that the workers finish together.
    items.sort(key=lambda item: "browser" not in item.fixturenames)
