"""Joins the scripts and style sheets of each page. Every file costs a trip through the service worker."""

from pocket_build import CACHE, packages, python_files, run
from pocket_build.packages import Files

TOOL, SOURCES, JOINED = CACHE / "esbuild", CACHE / "unjoined", CACHE / "joined"
STATIC = "~app/static/"


def bundle(files: Files, pages: dict[str, list]) -> Files:
    """`files` with the bundles in the place of their parts. `pages` is `PAGE_FILES` of the served app."""
    entries = {"shell/main.js": files["shell/main.js"]}
    sheets, parts = {}, set()
    for kind, (own_sheets, script, modules) in pages.items():
        entries[f"{STATIC}pocket/{kind}.js"] = f'import "../{script}";\nimport "./main.js";\n'.encode()
        own_sheets = [*own_sheets, "pocket/pocket.css"]
        sheets[f"{STATIC}pocket/{kind}.css"] = b"".join(files[STATIC + sheet] for sheet in own_sheets)
        parts |= {STATIC + path for path in (*own_sheets, script, *modules)}
    parts |= {path for path in files if path.startswith(f"{STATIC}pocket/")}
    scripts = _join({path: data for path, data in files.items() if path.endswith(".js")} | entries, list(entries))
    return {path: data for path, data in files.items() if path not in parts} | sheets | scripts


def _join(sources: Files, entries: list[str]) -> Files:
    python_files.mirror(packages.npm_package("esbuild-wasm"), TOOL)
    python_files.mirror(sources, SOURCES)
    # With no comments on where each part came from, which would name this machine's folders.
    options = ["--bundle", "--format=esm", "--minify-whitespace", f"--outbase={SOURCES}", f"--outdir={JOINED}"]
    paths = [SOURCES / entry for entry in entries]
    run("node", TOOL / "bin" / "esbuild", *paths, *options, failure="The scripts could not be joined.")
    return {entry: (JOINED / entry).read_bytes() for entry in entries}
