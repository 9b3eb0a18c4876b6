"""Libraries on several devices, and the folders through which they sync."""

import gzip
import shutil

from rfyd import Campaign
from rfyd.campaign.library.folder import Library
from rfyd.syncing import local


class Device:
    def __init__(self, home, place=None):
        self.home = home
        if place:
            local.choose(home, str(place))

    def create(self, name="Tale", *lines, seed=1):
        (ledger := Library(self.home).vacant(name)).create(seed)
        for line in lines:
            Campaign(ledger).play(line)
        return Campaign(ledger)

    def open(self, name="Tale"):
        return Campaign(Library(self.home).find(name))

    def play(self, *lines, name="Tale"):
        return [self.open(name).play(line) for line in lines][-1]

    def sync(self):
        return local.sync(self.home)

    def story(self, name="Tale"):
        return [entry["story"] for entry in self.open(name).journal() if entry["story"]]

    def names(self):
        return sorted(ledger.name for ledger in Library(self.home).ledgers())

    def copied_to(self, home):
        shutil.copytree(self.home, home)
        return Device(home)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def parcels(folder):
    return sorted(folder.rglob("*.json.gz"), key=lambda path: (path.parent.parent, path.name))


def text_in(folder):
    return "".join(gzip.decompress(path.read_bytes()).decode() for path in parcels(folder))
