"""Runs in Pyodide. Imports and so compiles all of the app, and prints as JSON what the build needs to know of it."""

import sys

sys.dont_write_bytecode = False
at_start = list(sys.modules.values())

import json  # noqa: E402
import pkgutil  # noqa: E402
from importlib import import_module  # noqa: E402
from pathlib import Path  # noqa: E402

import rfyd  # noqa: E402
from rfyd.pocket import app  # noqa: E402
from rfyd.web.app import static_files  # noqa: E402
from rfyd.web.page_files import PAGE_FILES  # noqa: E402

OTHER_FACES = ("rfyd.cli", "rfyd.terminal", "rfyd.web.access.running", "rfyd.web.server", "rfyd.__main__")
NEEDS_THREADS = ("rfyd.syncing.connecting", "rfyd.syncing.local", "rfyd.syncing.serving")
NEEDS_PILLOW = ("rfyd.picture_metadata",)  # a browser strips a picture before it sends it


def import_all(package):
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        is_wanted = found.name not in OTHER_FACES + NEEDS_THREADS + NEEDS_PILLOW
        if is_wanted and hasattr(module := import_module(found.name), "__path__"):
            import_all(module)


import_all(rfyd)
for module in at_start:  # these were imported before any bytecode was written
    if str(getattr(module, "__file__", "")).endswith(".py") and module.__spec__.origin != "frozen":
        module.__loader__.get_code(module.__name__)

templates = Path("/python/compiled-templates")
templates.mkdir(exist_ok=True)
app.use_compiled_templates(str(templates))
app.compile_templates()
app.create_pocket_app("/tmp/library")

origins = {getattr(getattr(module, "__spec__", None), "origin", None) or "" for module in list(sys.modules.values())}
survey = {
    "imported": [
        each.removeprefix("/python/") for each in origins if each.startswith("/python/") and each.endswith(".py")
    ],
    "templates": sorted(path.name for path in templates.iterdir()),
    "static": {url: path.relative_to("/python").as_posix() for url, path in static_files().items()},
    "pages": PAGE_FILES,
    "formats": app.FORMATS,
}
print(json.dumps(survey))
