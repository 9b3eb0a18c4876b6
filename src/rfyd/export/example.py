"""The example campaign. It is kept as play lines with their dice, and played afresh each time that it is opened."""

from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from rfyd.attaching import store_picture
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library
from rfyd.play import play

NAME = "The Drowned Bell"
SEED = 865345  # settles what is no die: who an interrupt names, and the order of the discoveries


def open_example(library: Library, name: str = "", *, paths: bool = False) -> Ledger:
    """A fresh copy. It is played apart from the library, so it arrives whole, and the player's tables play no part."""
    name = name.strip() or library.unused_name(NAME)
    target = library.locate(name, new=True) if paths else library.vacant(name)
    with TemporaryDirectory() as folder:
        played = Library(Path(folder)).vacant(NAME)
        play_example(played)
        played.store.copy_to(target.path)
    return target


def play_example(ledger: Ledger, stop_before: str = "") -> None:
    """Make the campaign and play it: all of it, or up to the first line that starts with `stop_before`."""
    folder = files("rfyd.export")
    ledger.create(SEED)
    chart = store_picture(ledger, folder.joinpath("example-chart.png").read_bytes())
    script = folder.joinpath("example.txt").read_text(encoding="utf-8").replace("=CHART ", f"={chart} ")
    for line in filter(str.strip, script.splitlines()):
        if stop_before and line.startswith(stop_before):
            return
        play(ledger, line)
