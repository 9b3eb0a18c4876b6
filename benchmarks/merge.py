"""Whether a merge costs little more than reading what it brings: `python benchmarks/merge.py`.

It exits with 1 on a miss. Times are medians of processor time, and the cases take turns.
"""

import gc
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
from rfyd.campaign.library.restoring import read_archive

ENTRIES, ROUNDS, MOST = 5_000, 3, 2
SHARED = {"parted at the start": 0, "parted half way": 2_500, "parted near the end": 4_900}
numbers = count()


def copy_of(ledger):
    return Library().locate(shutil.copy(ledger.path, ledger.path.with_stem(f"Copy {next(numbers)}")))


def exported(ledger):
    Campaign(ledger).export("json", to=(file := ledger.path.with_suffix(".json")))
    return file


def with_line(ledger, line):
    Campaign(longer := copy_of(ledger)).play(line)
    return longer


def cases():
    """Each case's name, the campaign to merge into, the export to merge, and what its time is held against."""
    ours, played, forks = long_campaign.make("Ours", 0), 0, {}
    for name, shared in SHARED.items():
        theirs = copy_of(long_campaign.play_on(ours, shared - played, seed=shared + 2))
        forks[name], played = long_campaign.play_on(theirs, ENTRIES - shared, seed=shared + 3), shared
    long_campaign.play_on(ours, ENTRIES - played, seed=4)
    one_more = exported(with_line(ours, "The ferry is late."))
    yield "One new entry", ours, one_more, read
    yield "One new entry, and one of our own", with_line(ours, "The lamp goes out."), one_more, read
    for name, theirs in forks.items():
        yield f"Two copies, {name}", ours, exported(theirs), restore


def read(file):
    read_archive(file, Library().home)


def restore(file):
    Campaign.restore(file)


def seconds(action, file):
    gc.collect()
    start = time.process_time()
    action(file)
    return time.process_time() - start


def main(folder, made):
    """Each merge is the program's first write to its campaign, so it includes the check of the whole file."""
    times, ratios = defaultdict(list), []
    for _ in range(ROUNDS):
        for name, ledger, file, yardstick in made:
            os.environ["RFYD_HOME"] = str(home := folder / f"home {next(numbers)}")
            (home / "campaigns").mkdir(parents=True)
            campaign = Campaign.open(shutil.copy(ledger.path, home / "campaigns" / "Ours.rfyd"))
            times[name, "merge"].append(seconds(campaign.merge, file))
            times[name, "backup"].append(seconds(campaign.backup, None))
            times[name, "yardstick"].append(seconds(yardstick, file))
    print("| Case | Merge | A backup alone | Held against | Ratio | At most | Holds |\n|---|--:|--:|--:|--:|--:|---|")
    for name, _, _, yardstick in made:
        merge, backup, other = (median(times[name, what]) * 1000 for what in ("merge", "backup", "yardstick"))
        ratios.append(ratio := merge / other)
        cells = f"{merge:,.0f} ms | {backup:,.0f} ms | A {yardstick.__name__}, {other:,.0f} ms | {ratio:.2f} | {MOST}"
        print(f"| {name} | {cells} | {'yes' if ratio <= MOST else '**no**'} |")
    return max(ratios) <= MOST


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["RFYD_HOME"] = home
        sys.exit(0 if main(Path(home), list(cases())) else 1)
