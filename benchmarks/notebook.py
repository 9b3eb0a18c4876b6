"""Whether a full notebook slows play down: `python benchmarks/notebook.py`. It exits with 1 on a miss.

Two campaigns have the same 500 entries of play. One also has 2,000 pages and 200 pictures, and its prose names them.
Times are wall-clock medians. The two take turns, so that a busy machine slows them alike.
"""

import os
import random
import subprocess
import sys
import tempfile
from itertools import product
from statistics import median

import long_campaign
import look
from scale import MOVES, RFYD, fetch, link_of, timed, times

from rfyd import Campaign, commands
from rfyd.tables.starter import by_key

PAGES, PICTURES, PICTURE_BYTES, MOST = 2_000, 200, 300_000, 1.5
KINDS = ("person", "place", "person", "faction", "thing", "lore")
PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def page_names():
    first, second = ([row.text for row in by_key(key).rows] for key in ("Sparks/Description", "Sparks/Theme"))
    return random.Random(1).sample([" ".join(words) for words in product(first, second)], PAGES)


def make(name, pages):
    ledger, chance, names = long_campaign.make(name, 450), random.Random(2), page_names()
    with ledger.view(writing=True) as view:
        for number, page in enumerate(names[:pages]):
            picture = view.pictures.add(PNG_START + chance.randbytes(PICTURE_BYTES)) if number < PICTURES else None
            kind, notes = KINDS[number % len(KINDS)], long_campaign.prose(chance, 40)
            ledger.apply_in(view, commands.Page(page, kind, notes=notes, picture=picture, pin=number < 6 or None))
        chance = random.Random(3)
        for _ in range(50):
            text = f"{long_campaign.prose(chance, 30)} {chance.choice(names)}. {long_campaign.prose(chance, 30)}"
            ledger.apply_in(view, commands.Story(text))
        ledger.apply_in(view, commands.Npc("Mother Quill"))
    return Campaign.open(name)


def time_pages(campaigns):
    with subprocess.Popen([RFYD, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            link = link_of(server)
            for _, name in product(range(101), campaigns):
                with timed("The play page", name):
                    fetch(link, f"/campaigns/{name}")
        finally:
            server.terminate()


def time_moves(campaigns):
    kinds = {"A move": MOVES, "A note on a page": [f"/npc Mother Quill note=Note{n}" for n in range(33)]}
    for _, (what, lines) in product(range(4), kinds.items()):
        for line, (name, campaign) in product(lines, campaigns.items()):
            with timed(what, name):
                campaign.play(line, id=os.urandom(16).hex())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["RFYD_HOME"] = home
        campaigns = {"bare": make("bare", 0), "full": make("full", PAGES)}
        time_pages(campaigns)
        time_moves(campaigns)
        look_missed = look.misses()
    print(f"| | No pages | {PAGES:,} pages, {PICTURES} pictures | Ratio | At most |\n|---|--:|--:|--:|--:|")
    ratios = []
    for what in ("A move", "A note on a page", "The play page"):
        bare, full = (median(times[what, name]) for name in campaigns)
        ratios.append(full / bare)
        print(f"| {what} | {bare:.1f} ms | {full:.1f} ms | {ratios[-1]:.2f} | {MOST} |")
    sys.exit(max(ratios) > MOST or look_missed)
