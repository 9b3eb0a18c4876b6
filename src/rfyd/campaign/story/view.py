"""What one transaction sees of a campaign."""

import sqlite3
from functools import cached_property

from rfyd.campaign.story.journal import Journal
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.notebook.pages import Pages
from rfyd.campaign.story.pictures.pictures import Pictures
from rfyd.engine import Entry
from rfyd.engine.state import State


class View:
    """The campaign at one revision: its log, its journal, its notebook and its state."""

    def __init__(self, connection: sqlite3.Connection, *, writing: bool = True) -> None:
        self.log = Log(connection, may_leave=not writing)
        self.journal = Journal(self.log)
        self.notebook = Pages(self.log)
        self.revision = self.log.revision()

    @cached_property
    def state(self) -> State:
        return self.log.state()

    @property
    def pictures(self) -> Pictures:
        return Pictures(self.log.connection)

    def to_undo(self) -> Entry | None:
        return self.journal.move(number) if (number := self.log.to_undo()) else None

    def to_redo(self) -> Entry | None:
        return self.journal.move(number) if (number := self.log.to_redo()) else None
