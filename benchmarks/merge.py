"""Whether merging two long copies is about as quick as restoring one: `python benchmarks/merge.py`.

It exits with 1 on a miss. Times are medians of processor time, and the cases take turns.
"""

import os
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from itertools import count
from pathlib import Path
from statistics import median

import long_campaign

from rfyd import Campaign
from rfyd.campaign.library.folder import Library

ENTRIES, ROUNDS, MOST = 5_000, 3, 3
SHARED = {"parted at the start": 0, "parted half way": 2_500, "parted near the end": 4_900}
numbers = count()


def copy_of(ledger):
    return Library().locate(shutil.copy(ledger.path, ledger.path.with_stem(f"Copy {next(numbers)}")))


def exported(ledger):
    Campaign(ledger).export("json", to=(file := ledger.path.with_suffix(".json")))
    return file


def cases():
    """Each case's name, the campaign to merge into, and the export to merge."""
    ours, played, forks = long_campaign.make("Ours", 0), 0, {}
    for name, shared in SHARED.items():
        theirs = copy_of(long_campaign.play_on(ours, shared - played, seed=shared + 2))
        forks[name], played = long_campaign.play_on(theirs, ENTRIES - shared, seed=shared + 3), shared
    long_campaign.play_on(ours, ENTRIES - played, seed=4)
    for name, theirs in forks.items():
        yield f"A join, {name}", ours, exported(theirs)
    Campaign(joined := copy_of(ours)).merge(exported(theirs))
    yield "Moving forward to the last of those joins", theirs, exported(joined)


def seconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def main(folder):
    times, made = defaultdict(list), list(cases())
    for _ in range(ROUNDS):
        for name, ledger, file in made:
            os.environ["RFYD_HOME"] = str(home := folder / f"home {next(numbers)}")
            times[name, "restore"].append(seconds(Campaign.restore, file))
            campaign = Campaign.open(shutil.copy(ledger.path, home / "campaigns" / "Ours.rfyd"))
            times[name, "merge"].append(seconds(campaign.merge, file))
    print("| Case | Merge | Restore of the same file | Ratio | At most |\n|---|--:|--:|--:|--:|")
    ratios = []
    for name, _, _ in made:
        merge, restore = median(times[name, "merge"]), median(times[name, "restore"])
        ratios.append(merge / restore)
        print(f"| {name} | {merge * 1000:,.0f} ms | {restore * 1000:,.0f} ms | {ratios[-1]:.2f} | {MOST} |")
    return max(ratios) <= MOST


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["RFYD_HOME"] = home
        sys.exit(0 if main(Path(home)) else 1)
