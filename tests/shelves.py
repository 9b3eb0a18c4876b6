"""What the browser tests of the table shelf and the bestiary share."""

import re

from rfyd.tables.shelf import Shelf

BLOCKS = "Bog Hound\n5 HP, 12 STR, 14 DEX, 8 WIL, bite (d8)\n\nMoss Widow\n6 HP, 10 STR, 9 DEX, 8 WIL, fangs (d6)"


def stored(home):
    shelf = Shelf(home)
    return {each.key: [row.text for row in shelf.find(each.key).rows] for each in shelf.search() if not each.starter}


def write(home, name, result):
    return Shelf(home).save_markdown(f"## {name}\n| d1 | Result |\n|---|---|\n| 1 | {result} |")


def item(screen, name):
    return screen.dialog.locator(".found > li").filter(
        has=screen.page.get_by_label(re.compile(f"^Keep {name}($| as )"))
    )
