"""How long the play page takes when its entries are of the greatest length. Prints a Markdown table."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from rfyd import Campaign

FETCHES = 11
BROWSER = build_opener(ProxyHandler({}), HTTPCookieProcessor())
CASES = {
    "One short entry": ["Rain again."],
    "Twenty entries of 100,000 characters": [
        ((f"Rain *again*, and ferry {number} is late. " * 12 + "\n\n") * 300)[:100_000] for number in range(20)
    ],
    "A table of 100 columns, whose 600 rows have one cell": ["|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "|x|\n" * 600],
}


def milliseconds(url):
    start = time.perf_counter()
    with BROWSER.open(url) as response:
        response.read()
    return (time.perf_counter() - start) * 1000


def main():
    for name, lines in {"Warm": ["Rain."], **{f"Case{at}": lines for at, lines in enumerate(CASES.values())}}.items():
        campaign = Campaign.create(name)
        for line in lines:
            campaign.play(line)
    command = [Path(sys.executable).with_name("rfyd"), "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = re.search(r"(http://\S+)/host/\S+", server.stdout.readline())
            milliseconds(link[0])
            url = f"{link[1]}/campaigns/"
            milliseconds(url + "Warm")
            print("| The journal holds | First fetch | Later fetches |\n|---|--:|--:|")
            for at, case in enumerate(CASES):
                first, *later = (milliseconds(f"{url}Case{at}") for _ in range(1 + FETCHES))
                print(f"| {case} | {first:,.0f} ms | {median(later):,.0f} ms |")
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["RFYD_HOME"] = home
        main()
