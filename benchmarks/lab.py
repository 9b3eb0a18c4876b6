"""How long the lab takes to redraw, and the fight board to draw: `python benchmarks/lab.py`.

A redraw is timed in Chromium, by the wall clock, from the change of a control to the frame that shows its figures.
The lab holds the draft and three variants. Every change is one that the server has not seen, and the next change comes
while the run is still being worked out.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from screens import DESKTOP, Screen, launch
from server import serve

from rfyd import Campaign

TARGET_MS = 200
VARIANTS = "a=heroic&b=wide&c=draft&c.die=d12&c.danger=5,7,9,11&resources=1&repeat=9"
CHANGES = [
    *(("unhurt", f"{first},11,9,{last}") for first in (12, 13, 14) for last in (6, 8)),
    *(("resources", spent) for spent in "023"),
    *(("b.die", die) for die in ("d4", "d10", "d12")),
    *(("c.cost", cost) for cost in ("double", "gap", "one")),
    *(("a.resource_nulls", "2"), ("a.mercy", "off"), ("b.cap", "5"), ("difficulty", "very-hard"), ("danger", "crazy")),
]
REDRAW = """([name, value]) => new Promise((resolve) => {
  const control = document.querySelector(`#lab-controls [name="${name}"]`);
  const start = performance.now();
  const drawn = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  new MutationObserver((_, observer) => (observer.disconnect(), drawn()))
    .observe(document.querySelector("#lab-head"), { attributes: true });
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def redraws(server):
    with sync_playwright() as playwright:
        page = Screen(launch(playwright), server.url, DESKTOP).page
        server.admit(page.context)
        page.goto(f"/lab?unhurt=11,11,11,11&{VARIANTS}")
        times = []
        for change in CHANGES:
            page.wait_for_timeout(700)
            times.append(page.evaluate(REDRAW, list(change)))
        page.evaluate(REDRAW, ["repeat", "1"])  # so that the server is idle when it is stopped
        page.wait_for_selector("#lab-run:not([aria-busy])", timeout=120_000)
    median = statistics.median(times)
    print(f"{len(times)} redraws for a party of four: median {median:.0f} ms, slowest {max(times):.0f} ms.")
    print(f"{sum(took <= TARGET_MS for took in times)} took {TARGET_MS} ms or less.", *map(round, times))
    return median <= TARGET_MS


def fight_board(server, heroes, monsters):
    campaign = Campaign.create(f"{heroes} by {monsters}", seed=1)
    for number in range(heroes):
        campaign.play(f"/ally Hand{number} track=11")
    campaign.play(f"/monster Rower count={monsters}")
    with httpx.Client(base_url=server.url, headers=server.headers, trust_env=False, timeout=60) as client:
        times = []
        for number in range(5):  # each blow changes the fight, so its odds are worked out afresh
            campaign.play(f'/attack Hand{number % heroes} "Rower {number + 1}"')
            start = time.perf_counter()
            page = client.get(f"/campaigns/{heroes} by {monsters}").raise_for_status()
            times.append(time.perf_counter() - start)
    seconds = statistics.median(times)
    print(f"A fight of {heroes} by {monsters}: {seconds * 1000:.0f} ms and {len(page.content) / 1000:.0f} kB a page.")


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["RFYD_HOME"] = home
        with serve(Path(home)) as server:
            for size in ((4, 10), (40, 100)):
                fight_board(server, *size)
            sys.exit(not redraws(server))


if __name__ == "__main__":
    main()
