"""The `rfyd` program. This module imports next to nothing, so that Ctrl-C is in hand from the start."""

import sys

from rfyd.cli import interrupts

SUBCOMMANDS = {
    "serve": "rfyd.cli.serve",
    "new": "rfyd.cli.campaigns",
    "list": "rfyd.cli.campaigns",
    "show": "rfyd.cli.campaigns",
    "play": "rfyd.cli.play",
    "roll": "rfyd.cli.roll",
    "odds": "rfyd.cli.odds",
    "tables": "rfyd.cli.tables",
    "bestiary": "rfyd.cli.bestiary",
    "worlds": "rfyd.cli.worlds",
    "attach": "rfyd.cli.attach",
    "export": "rfyd.cli.export",
    "backup": "rfyd.cli.backups",
    "restore": "rfyd.cli.backups",
    "merge": "rfyd.cli.copies",
    "sync": "rfyd.cli.copies",
    "erase": "rfyd.cli.copies",
}


def main() -> None:
    try:
        interrupts.watch()
        from rfyd.cli.dispatch import run

        run()
    except KeyboardInterrupt:
        sys.exit(interrupts.STATUS)
