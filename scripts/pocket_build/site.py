"""Puts the build together, and writes it to a folder."""

import gzip
import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from pocket_build import CACHE, ROOT, BuildError, bundling, licences, packages, python_files
from pocket_build.packages import Files

POCKET = ROOT / "src" / "rfyd" / "pocket"
PACKED = CACHE / "packed"
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


def media_type(path: str) -> str:
    return _MEDIA_TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")


def build(folder: Path) -> int:
    """The size of the download, in bytes."""
    if folder.exists() and any(folder.iterdir()) and not (folder / "packed").is_dir():
        raise BuildError(f"{folder} holds other files. Name an empty folder, or one with an earlier build.")
    packages.check_project()
    with only_build():
        files, formats = gather()
        return write(folder, files, formats)


@contextmanager
def only_build() -> Iterator[None]:
    """Builds share the cache, so they take turns. SQLite's lock works everywhere, and ends with its process."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(CACHE / "lock", timeout=1800, isolation_level=None)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def gather() -> tuple[Files, dict[str, int]]:
    """Every file of the app by its address, and the formats that it stores."""
    pyodide, wheels = packages.npm_package("pyodide"), dict(packages.wheels())
    runtime, sources = python_files.runtime_of(pyodide), python_files.sources(pyodide, wheels)
    python_files.mirror(runtime, python_files.RUNTIME)
    python_files.mirror(sources, python_files.TREE)
    survey = python_files.survey()

    python = runtime | python_files.bundles(sources, survey["imported"], survey["templates"])
    static = {url: sources[path] for url, path in survey["static"].items()}
    styles = b"".join(data for url, data in static.items() if url.endswith(".css"))
    static = {url: data for url, data in static.items() if not url.startswith("fonts/") or url.encode() in styles}
    static |= {f"pocket/{path}": data for path, data in python_files.files_under(POCKET / "page").items()}

    files = python_files.files_under(POCKET / "site") | {"licences.txt": licences.text(wheels)}
    files |= {f"python/{path}": data for path, data in python.items()}
    files |= {bundling.STATIC + url: data for url, data in static.items()}
    return bundling.bundle(files, survey["pages"]), survey["formats"]


def write(folder: Path, files: Files, formats: dict[str, int]) -> int:
    """The shell lies open for the first visit, and installs the files that release.json lists from `packed`."""
    (folder / "packed").mkdir(parents=True, exist_ok=True)
    listed, size = {}, 0
    for path, data in sorted(files.items()):
        packed = _packed(data)
        shutil.copyfile(packed, folder / "packed" / packed.name)
        listed[path] = {"hash": packed.stem, "size": packed.stat().st_size, "type": media_type(path)}
        size += packed.stat().st_size
        if not path.startswith(("python/", "~app/")):
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(data)
    version = hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:12]
    (folder / "release.json").write_text(json.dumps({"version": version, "formats": formats, "files": listed}))
    wanted = {each["hash"] for each in listed.values()}
    for old in (folder / "packed").glob("*.bin"):
        if old.stem not in wanted:
            old.unlink()
    return size


def _packed(data: bytes) -> Path:
    path = PACKED / f"{hashlib.sha256(data).hexdigest()}.bin"
    if not path.exists():
        PACKED.mkdir(exist_ok=True)
        path.with_suffix(".part").write_bytes(gzip.compress(data, 6, mtime=0))
        path.with_suffix(".part").replace(path)
    return path
