"""Whether a sync costs the same in a long campaign and after many syncs: `python benchmarks/sync.py`.

It exits with 1 on a miss. Times are medians of processor time through a folder, and the cases take turns.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import long_campaign

from rfyd import Campaign
from rfyd.syncing import local

CASES = ((500, 2), (50_000, 2), (500, 2_000), (50_000, 2_000))  # entries, and syncs before
ROUNDS, MOST, MOST_BYTES = 41, 1.5, 4_000
LINE = "The ferry is late again, and the lamplighter will not say why he has stopped lighting the far quay."


def files_in(*folders):
    return {(path, (stat := path.stat()).st_size, stat.st_mtime_ns) for each in folders for path in each.rglob("*")}


def prepared(folder, entries, syncs):
    """A second device has sent half of those syncs, so that each sync has another's files to look at."""
    os.environ["RFYD_HOME"] = str(home := folder / "home")
    campaign, other, place = Campaign(long_campaign.make("Tale", entries)), folder / "other", folder / "place"
    for each in (home, other):
        local.choose(each, str(place))
        local.sync(each)
    os.environ["RFYD_HOME"] = str(other)
    theirs = Campaign.open("Tale")
    for player in (theirs, campaign):
        for _ in range(syncs // 2):
            player.play(LINE)
            player.sync()
    return campaign, home, place


def timed(home):
    start = time.process_time()
    assert local.sync(home).status.kind == "up-to-date"
    return (time.process_time() - start) * 1000


def main(folder):
    made, times, sent, written = {}, defaultdict(list), defaultdict(int), defaultdict(int)
    for case in CASES:
        (own := folder / str(case)).mkdir()
        made[case] = prepared(own, *case)
    for _ in range(ROUNDS):
        for case, (campaign, home, place) in made.items():
            before = {each for each in files_in(place) if each[0].is_file()}
            campaign.play(LINE)
            times[case, "line"].append(timed(home))
            after = files_in(place, home)
            new = (size for path, size, _ in after - before if path.is_relative_to(place) and path.is_file())
            sent[case] = max(sent[case], sum(new))
            timed(home)  # looking at every file has left the caches cold
            times[case, "idle"].append(timed(home))
            written[case] += len(files_in(place, home) - after)
    print("| Entries | Syncs before | One line | Sends | Idle | Files written when idle | Holds |")
    print("|--:|--:|--:|--:|--:|--:|---|")
    misses = 0
    for case in CASES:
        ms = {what: median(times[case, what]) for what in ("line", "idle")}
        ratios = {what: ms[what] / median(times[CASES[0], what]) for what in ms}
        misses += not (holds := max(ratios.values()) <= MOST and sent[case] < MOST_BYTES and not written[case])
        line, idle = (f"{ms[what]:.1f} ms ({ratios[what]:.2f})" for what in ms)
        cells = f"{case[0]:,} | {case[1]:,} | {line} | {sent[case]} bytes | {idle} | {written[case]}"
        print(f"| {cells} | {'yes' if holds else '**no**'} |")
    return not misses


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(scratch)) else 1)
