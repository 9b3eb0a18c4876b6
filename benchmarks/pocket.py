"""The app inside a browser, beside the served app, in one run: `python benchmarks/pocket.py`. It needs Linux."""

import os
import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import long_campaign
from playwright.sync_api import sync_playwright

sys.path += [str(Path(__file__).parent.parent / folder) for folder in ("tests", "scripts")]
from pocket_build import site, static_server
from pocket_screens import PocketScreen, own_chromium
from server import serve

ENTRIES, CAMPAIGNS, STARTS, MOVES = 5_000, 20, 5, 40
ROUTE = "/campaigns/Long"

# `play` gives the milliseconds from Enter until the line is drawn.
_PLAY = """
window.drawn = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
window.play = async line => {
  const [box, journal] = ["#story", "#journal"].map(id => document.querySelector(id));
  box.value = line;
  const start = performance.now();
  box.form.requestSubmit();
  await new Promise(resolve => new MutationObserver((_, watch) => {
    if ([...journal.querySelectorAll("article")].at(-1).textContent.includes(line)) resolve(watch.disconnect());
  }).observe(journal, {childList: true, subtree: true, characterData: true}));
  await drawn();
  return performance.now() - start;
};"""
# Notes when the story can be read and the composer is listening, and then plays at once.
_REOPEN = """
const sinceOpening = () => performance.timeOrigin + performance.now() - top.performance.timeOrigin;
if (top === window) window.times = new Promise(resolve => window.report = resolve);
else addEventListener("DOMContentLoaded", async () => {
  await drawn();
  if (document.querySelector("#story")?.disabled !== false || !document.querySelector("#journal article")) top.report();
  const readable = sinceOpening();
  await play(`Opened at ${Date.now()}`);
  top.report([readable, sinceOpening()]);
});"""


def cold_server(home):
    """Milliseconds from starting the program to its first play page, and to the page after a first move."""
    with httpx.Client(trust_env=False, timeout=60) as client:
        start = time.perf_counter()
        with serve(home) as server:
            client.headers.update(server.headers)
            client.get(server.url + ROUTE).raise_for_status()
            first_page = time.perf_counter()
            client.post(f"{server.url}/api{ROUTE}/commands", json={"line": "Opened."}).raise_for_status()
            client.get(server.url + ROUTE)
            return (first_page - start) * 1000, (time.perf_counter() - start) * 1000


def reopen(playwright, profile, url):
    with own_chromium(playwright, profile) as (_, context):
        screen = PocketScreen(context, url)
        screen.tab.add_init_script(_PLAY + _REOPEN)
        time.sleep(1)  # the browser's own start is not ours
        screen.tab.goto(url)
        times = screen.tab.evaluate("times") or sys.exit("It did not reopen at the campaign.")
        time.sleep(2)  # until it has kept the page for next time
        return times


def enter_to_screen(playwright, profile, url, home):
    with own_chromium(playwright, profile) as (_, context), serve(home) as server:
        screen, served = PocketScreen(context, url).open(ROUTE), context.new_page()
        screen.python_started()
        server.admit(context)
        served.goto(server.url + ROUTE)
        times = {(screen.tab, screen.frame): [], (served, served.main_frame): []}
        for turn in range(4):  # they take turns, and the first is to warm up
            for (tab, frame), taken in times.items():
                tab.bring_to_front()
                frame.evaluate(f"() => {{ {_PLAY} }}")
                time.sleep(1.5)
                for move in range(MOVES // 3):
                    took = frame.evaluate("line => play(line)", f"Move {turn} and {move} of the night")
                    taken += [took] if turn else []
                    time.sleep(0.15)
        return [statistics.median(taken) for taken in times.values()]


def memory(playwright, profile, url):
    """Megabytes of all the browser's processes, after listing the library and playing; and the listing's time."""
    with own_chromium(playwright, profile) as (process, context):
        screen = PocketScreen(context, url).open("/rules")
        screen.python_started()
        start = time.perf_counter()
        screen.get("/")
        listing = time.perf_counter() - start
        screen.open(ROUTE).plays(f"Weighed at {time.time()}")
        time.sleep(3)
        kilobytes = 0
        for each in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if os.getpgid(int(each.name)) == process.pid:
                    kilobytes += int((each / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
        return kilobytes / 1000, listing * 1000


def install(playwright, profile, url, campaign):
    with own_chromium(playwright, profile) as (_, context):
        screen = PocketScreen(context, url).open()
        screen.restore(campaign.path)
        screen.page.locator("a.cover").click()
        screen.reads("The last pier")
        time.sleep(2)  # until it has kept the page for next time


def duplicate(playwright, profile, url, times):
    with own_chromium(playwright, profile) as (_, context):
        screen = PocketScreen(context, url).open(ROUTE)
        for _ in range(times):
            assert screen.tab.evaluate(f"fetch('~app{ROUTE}/duplicate', {{method: 'POST'}}).then(reply => reply.ok)")


def row(what, pocket, served, measure, aim):
    print(f"| {what} | {pocket} | {served} | {measure:.2f} | {aim} | {'yes' if measure <= aim else 'no'} |", flush=True)


def run(playwright, scratch):
    os.environ["RFYD_HOME"] = str(home := scratch / "library")
    campaign, profile = long_campaign.make("Long", ENTRIES), scratch / "profile"
    site.build(scratch / "site")
    with static_server.serve(scratch / "site", "/rfyd/") as host:
        install(playwright, profile, host.url, campaign)
    print("| | In the browser | Served | Measure | At most | Holds |\n|---|--:|--:|--:|--:|---|")
    row("The download, in MB", f"{host.bytes_sent / 1e6:.1f} MB", "", host.bytes_sent / 1e6, 12)

    starts = [(*reopen(playwright, profile, host.url), *cold_server(home)) for _ in range(STARTS)]
    readable, moved, cold, cold_move = map(statistics.median, zip(*starts, strict=True))
    row("Reopening, until the story and the composer are there, in s", f"{readable:.0f} ms", "", readable / 1000, 0.5)
    row(
        "Reopening, until a first move shows, against a cold start",
        f"{moved:.0f} ms",
        f"{cold:.0f} ms",
        moved / cold,
        2,
    )
    row(
        "The same, against a cold start and a first move",
        f"{moved:.0f} ms",
        f"{cold_move:.0f} ms",
        moved / cold_move,
        2,
    )

    pocket, served = enter_to_screen(playwright, profile, host.url, home)
    row("Enter to screen", f"{pocket:.0f} ms", f"{served:.0f} ms", pocket / served, 1.5)

    one, _ = memory(playwright, profile, host.url)
    duplicate(playwright, profile, host.url, CAMPAIGNS - 1)
    many, listing = memory(playwright, profile, host.url)
    row(f"Memory with {CAMPAIGNS} campaigns, against one", f"{many:.0f} MB, {one:.0f} MB", "", many / one, 1.2)
    print(f"\nThe first listing of {CAMPAIGNS} campaigns took {listing:.0f} ms.")


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, sync_playwright() as playwright:
        run(playwright, Path(scratch))
