"""Whether a long campaign is as quick as a short one: `python benchmarks/scale.py`. It exits with 1 on a miss.

Times are wall-clock medians. The sizes take turns, so that a busy machine slows them alike. Memory needs Linux.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import long_campaign

from rfyd import Campaign

SIZES = SMALL, MIDDLE, LARGE = 500, 5_000, 50_000
MOSTLY_SHORT = (*[SMALL] * 9, MIDDLE, LARGE)  # a short run is the noisiest, and cheap to repeat
FORMATS = ("markdown", "html", "lonelog", "json")
RFYD = str(Path(sys.executable).with_name("rfyd"))
MOVES = ["/test Ada dex hard use=Climber", "Rain again on the pier, and the ferry is late.", "/ask Is it locked?"] * 11
MAX_MB = 150

times = defaultdict(list)


@contextmanager
def timed(*key):
    start = time.perf_counter()
    yield
    times[key].append((time.perf_counter() - start) * 1000)


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def time_moves():
    """Each run of moves crosses a checkpoint, and is then undone."""
    campaigns = {size: Campaign.open(str(size)) for size in SIZES}
    for _ in range(6):
        for what, lines in (("A move", MOVES), ("An undo", ["/undo"] * len(MOVES))):
            for line in lines:
                for size, campaign in campaigns.items():
                    with timed(what, size):
                        campaign.play(line, id=os.urandom(16).hex())


def time_cold_starts():
    for _ in range(9):
        for size in (0, *SIZES):
            with timed("A cold `rfyd show`", size):
                run(RFYD, "show", str(size))
    for _ in range(31):
        with timed("roll"):
            run(RFYD, "roll", "1d20")
        with timed("click"):
            run(sys.executable, "-c", "import click")


def link_of(server):
    """The host's link, which the server prints first."""
    return urlsplit(re.search(r"http://\S+", server.stdout.readline())[0])


def fetch(link, path, body=None):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {link.path.removeprefix('/host/')}"}
    with closing(HTTPConnection(link.netloc, timeout=200)) as connection:
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        while response.read(2**20):
            pass
    if response.status != 200:
        sys.exit(f"{path} answered {response.status}.")


def time_server():
    """Gives the server's peak memory after each stage, in MB."""
    peaks = {}
    with subprocess.Popen([RFYD, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True) as server:

        def visit(what, rounds, path, sizes=SIZES):
            for _ in range(rounds):
                for size in sizes:
                    with timed(what, size):
                        fetch(link, f"/campaigns/{size}{path}")

        def note(stage):
            if (status := Path(f"/proc/{server.pid}/status")).exists():
                peaks[stage] = int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6

        try:
            link = link_of(server)
            for size in SIZES:
                fetch(link, f"/api/campaigns/{size}/commands", '{"line": "Rain again."}')
            visit("The play page", 101, "")
            note("moves and pages")
            visit("A search that finds nothing", 31, "/dialogs/found?words=zeppelin")
            note("a search")
            for kind in FORMATS:
                visit(f"Export as {kind}", 3, f"/export?format={kind}", MOSTLY_SHORT)
                note(f"export as {kind}")
        finally:
            server.terminate()
    return peaks


def report(peaks):
    """Prints the table, and gives whether every target holds."""
    ms, held = {key: median(each) for key, each in times.items()}, []

    def row(what, cells, measure, value, most):
        held.append(value <= most)
        print(f"| {what} | {' | '.join(cells)} | {measure} | {most} | {'yes' if held[-1] else '**no**'} |")

    def growth(what, base, called, most):
        ratio = ms[what, LARGE] / base
        row(what, [f"{ms[what, size]:,.1f} ms" for size in SIZES], f"{ratio:.2f} × {called}", ratio, most)

    print(f"| Entries | {' | '.join(f'{size:,}' for size in SIZES)} | Measure | At most | Holds |")
    print("|---|--:|--:|--:|---|--:|---|")
    for what in ("A move", "An undo", "The play page"):
        growth(what, ms[what, SMALL], f"at {SMALL}", 1.5)
    empty = ms["A cold `rfyd show`", 0]
    growth("A cold `rfyd show`", empty, f"empty ({empty:.0f} ms)", 4)
    growth("A search that finds nothing", ms["A search that finds nothing", SMALL], f"at {SMALL}", 3)
    for what in (f"Export as {kind}" for kind in FORMATS):
        growth(what, ms[what, SMALL], f"at {SMALL}", LARGE // SMALL)
    for stage, peak in peaks.items():
        row(f"Server's peak memory after {stage}", [""] * 3, f"{peak:.0f} MB", peak, MAX_MB)
    roll, click = ms["roll",], ms["click",]
    row("`rfyd roll 1d20`", [""] * 3, f"{roll / click:.2f} × `import click` ({click:.0f} ms)", roll / click, 2)
    return all(held)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["RFYD_HOME"] = home
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        Campaign.create("0")
        for entries in SIZES:
            long_campaign.make(str(entries), entries)
        time_moves()
        time_cold_starts()
        sys.exit(0 if report(time_server()) else 1)
