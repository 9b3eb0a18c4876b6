"""The time from a tap to the friends' screens, with 8 players in Chromium: `python benchmarks/coop.py`.

Every browser and the server share this machine, and so its clock. It exits with 1 if the median misses the aim.
"""

import os
import re
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

import long_campaign
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from screens import DESKTOP, PHONE, Screen, launch
from server import serve

PLAYERS, TAPS, ENTRIES, AIM_MS = 8, 40, 5_000, 150

# Notes when the button was tapped, and when the frame that shows a new last entry was drawn.
WATCH = """() => {
  const now = () => performance.timeOrigin + performance.now();
  const last = () => [...document.querySelectorAll("#journal > article")].at(-1).id;
  let seen = last();
  window.shown = [];
  document.addEventListener("click", () => (window.tapped = now()), true);
  new MutationObserver(() => {
    if (seen === last()) return;
    seen = last();
    requestAnimationFrame(() => setTimeout(() => shown.push(now())));
  }).observe(document.querySelector("#journal"), { childList: true });
}"""


def seat_players(browser, server):
    invitation = next(found[0] for line in server.process.stdout if (found := re.search(r"/join/\S+", line)))
    host, *guests = (Screen(browser, server.url, PHONE if number else DESKTOP) for number in range(PLAYERS))
    host.page.goto(server.start)
    host.page.goto(invitation)
    for number, guest in enumerate(guests):
        guest.page.goto(invitation)
        guest.fill("Your name", f"Guest {number}")
        guest.tap("Join the table")
        guest.composer.wait_for()
    host.page.wait_for_timeout(3000)
    return host, guests


def main():
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["RFYD_HOME"] = home
        long_campaign.make("Long", ENTRIES)
        with serve(home, "--lan", "--listen", "127.0.0.1") as server:
            host, guests = seat_players(launch(playwright), server)
            host.tap("What now?")  # a program's first move checks the whole file
            host.page.wait_for_timeout(2000)
            for screen in (host, *guests):
                screen.page.evaluate(WATCH)
            tapped = []
            for _ in range(TAPS):
                host.tap("Even")
                host.page.wait_for_timeout(1500)
                while any(guest.page.evaluate("shown.length") <= len(tapped) for guest in guests):
                    host.page.wait_for_timeout(500)  # on a busy machine, two taps must not share one refresh
                tapped.append(host.page.evaluate("tapped"))
            shown = [guest.page.evaluate("shown") for guest in guests]
    delays = [[at - tap for at in times] for tap, *times in zip(tapped, *shown, strict=True)]
    rows = {
        "The first friend": [min(each) for each in delays],
        "Any friend": [delay for each in delays for delay in each],
        "The last friend": [max(each) for each in delays],
    }
    print("| From a tap to the screen of | Median | 95th percentile |\n|---|---|---|")
    for who, times in rows.items():
        print(f"| {who} | {median(times):.0f} ms | {quantiles(times, n=20)[-1]:.0f} ms |")
    return median(rows["Any friend"]) > AIM_MS


if __name__ == "__main__":
    sys.exit(main())
