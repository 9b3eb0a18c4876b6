"""What `/look` costs for a page that is mentioned everywhere. `notebook.py` runs it."""

from statistics import median

import long_campaign
from scale import timed, times

from rfyd import Campaign

SIZES = SMALL, LARGE = 2_000, 20_000


def misses():
    """Prints the figures. The reply lists every mention, so its time may grow as they do, with a fifth to spare."""
    for size in SIZES:
        long_campaign.make(f"look {size}", size)
    campaigns, found = {size: Campaign.open(f"look {size}") for size in SIZES}, {}
    for size in SIZES * 7:
        with timed("look", size):
            found[size] = len(campaigns[size].play("/look Ada")["page"]["mentions"])
    small, large = (median(times["look", size]) for size in SIZES)
    most = 1.2 * found[LARGE] / found[SMALL]
    print(f"| | {found[SMALL]:,} mentions | {found[LARGE]:,} mentions | Ratio | At most |\n|---|--:|--:|--:|--:|")
    print(f"| `/look` | {small:.1f} ms | {large:.1f} ms | {large / small:.1f} | {most:.1f} |\n")
    return large / small > most
