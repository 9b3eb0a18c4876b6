"""Whether a long campaign slows the dealing of ideas: `python benchmarks/ideas.py`. It exits with 1 on a miss.

One campaign has 500 entries and an empty notebook, the other 50,000 and 2,000 pages more than its play left.
Times are medians of processor time, since the wait for the disk would hide a difference. The two take turns.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from statistics import median

import long_campaign
from notebook import KINDS, PAGES, page_names

from rfyd import Campaign, commands
from rfyd.engine.notebook import PAGE_KINDS

ROUNDS, MOST = 40, 1.5
# Each round is undone, so that the notebooks stay as they are. A line with no label is not reported.
LINES = {
    "Rain again.": "",
    "/stuck": "What now?, in a scene",
    "/end outcome=won dice=4": "An interrupt, a discovery and an omen",
    "/stuck ": "What now?, between scenes",
    "/take 2": "Taking a scene",
    "/conclude won": "",
    "/random adventure": "Dealing an adventure",
}


def make(name, entries, pages):
    ledger = long_campaign.make(name, entries)
    with ledger.view(writing=True) as view:
        for page in [] if pages else [each for each in view.notebook.titles() if each.kind in PAGE_KINDS]:
            ledger.apply_in(view, commands.Forget(page=page.name))
        for number, page in enumerate(page_names()[:pages]):
            ledger.apply_in(view, commands.Page(page, KINDS[number % len(KINDS)], pin=number < 6 or None))
    campaign = Campaign.open(name)
    for line in ('/world from="Midnight City"', "/adventure The Last Ferry goal=Home"):
        campaign.play(line)
    return campaign


def misses(campaigns):
    times = defaultdict(list)
    for _, (name, campaign) in product(range(ROUNDS), campaigns.items()):
        for line, what in LINES.items():
            start = time.process_time()
            campaign.play(line)
            times[what, name].append((time.process_time() - start) * 1000)
        for _ in LINES:
            campaign.play("/undo")
    print(f"| | 500 entries, no pages | 50,000 entries, {PAGES:,} pages | Ratio |\n|---|--:|--:|--:|")
    ratios = []
    for what in filter(None, LINES.values()):
        short, long = (median(times[what, name]) for name in campaigns)
        ratios.append(long / short)
        print(f"| {what} | {short:.1f} ms | {long:.1f} ms | {ratios[-1]:.2f} |")
    return max(ratios) > MOST


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["RFYD_HOME"] = home
        sys.exit(misses({"short": make("short", 500, 0), "long": make("long", 50_000, PAGES)}))
