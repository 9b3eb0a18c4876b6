"""The campaign as the prompt has shown it so far. Moves from this prompt and from elsewhere are shown one way."""

from contextlib import suppress

from msgspec.structs import replace

from rfyd.campaign.ledger import Ledger, View
from rfyd.campaign.story.news import merged_entries, newest
from rfyd.campaign.story.previously import previously
from rfyd.campaign.story.records import Record, record_of
from rfyd.campaign.story.undone_by_others import Loss, losses
from rfyd.engine import HOST, Entry
from rfyd.engine.adventure import Idea
from rfyd.engine.pictures import without_pictures
from rfyd.errors import Refusal
from rfyd.language.completion import Completion, complete_in
from rfyd.language.queries.journal import numbered
from rfyd.names import plural, shorten
from rfyd.rules.adventures.events import AdventureOpened
from rfyd.rules.ideas.follow_ups import follow_up_label, roll_to_follow
from rfyd.rules.merging.clashes import HOW_TO_SETTLE, clash_lines
from rfyd.syncing.local import Background
from rfyd.terminal import guidance
from rfyd.terminal.opening import show_opening
from rfyd.terminal.screen import Screen
from rfyd.wording.adventure import idea_lines
from rfyd.wording.entries import cards, summary, told
from rfyd.wording.recap import recap

MAX_NEWS = 20
RECALLED = 3  # entries shown on return


class Transcript:
    def __init__(self, ledger: Ledger, screen: Screen, real_dice: bool, player: str) -> None:
        self.ledger, self.screen, self.real_dice, self.player = ledger, screen, real_dice, player
        with ledger.view() as view:
            self.revision, self.state = view.revision, view.state
        self._advised: list[str] = []
        self._offered: list[Idea] = []
        self._hinted = 0  # an entry
        self._trouble = ""
        self.syncing = Background(ledger.home, ledger)
        self._synced = self.syncing.last

    def greet(self) -> None:
        self.screen.heading(f"Welcome {'back ' if self.revision else ''}to {self.ledger.name}")
        if not self.revision:
            self.screen.say(*guidance.WELCOME)
            self._advised = [guidance.next_step(self.state)]
            return
        with self.ledger.view() as view:
            last, earlier = view.journal.page(RECALLED), previously(view, self.player).lines()
            merged = len(merged_entries(view.log))
            lost = losses(view, self.player)
        if earlier:
            self.screen.facts("Previously:", *earlier)
            self.screen.gap()
        if merged:
            self.screen.aside(
                f"Since you left: {plural(merged, 'entry', 'entries')} from another copy. /journal shows them."
            )
        self.screen.facts(*(shorten(numbered(entry), 400) for entry in last))
        self._tell_of(lost)
        self.screen.gap()
        self.screen.facts(*recap(self.state))
        self._tell_of_clashes()

    def status(self) -> str:
        return "; ".join(filter(None, [guidance.status(self.state, self.real_dice), self._synced.words]))

    def completions(self, before_cursor: str) -> list[Completion]:
        return complete_in(self.ledger, before_cursor, at_prompt=True)

    def has_news(self) -> bool:
        try:
            with self.ledger.view() as view:
                return view.revision != self.revision or bool(self.ledger.notice) or self.syncing.last != self._synced
        except Refusal:  # the next line played says what is wrong
            return False

    def catch_up(self) -> None:
        """Show what is new, and the advice if that has changed."""
        self.show_news()
        if (synced := self.syncing.last) != self._synced and synced.cause:
            self.screen.aside(f"{synced.words}. {synced.cause}")
        self._synced = synced
        if (ideas := self.state.ideas) != self._offered:
            self.screen.facts(*idea_lines(ideas))
            if len(ideas) == 1:
                self.screen.aside("If you want that, /take it before you ask for other ideas.")
            self._offered, self._advised = list(ideas), []
        advice = [*guidance.conflict_advice(self.ledger, self.state), guidance.next_step(self.state)]
        if advice != self._advised:
            self.screen.facts(*advice[:-1])
            self.screen.aside(advice[-1])
        self._advised = advice
        self._hint_at_follow_up()

    def _hint_at_follow_up(self) -> None:
        """Once for each roll, and not while its ideas are on offer."""
        with suppress(Refusal), self.ledger.view() as view:
            if (rolled := roll_to_follow(view.journal)) and rolled.number > self._hinted:
                self._hinted, label = rolled.number, follow_up_label(rolled)
                if view.revision <= max(each.number for each in (rolled, *rolled.amendments)):
                    self.screen.aside(f"{label} /stuck has three ideas (or later, /stuck {rolled.number}).")

    def show_news(self, own: int = 0, *, quick_start: bool = False) -> None:
        """Show every record since the last look. `own` is the one that this prompt has just written."""
        try:
            with self.ledger.view() as view:
                revision, state, news = view.revision, view.state, self._news(view)
                lost = losses(view, self.player, self.revision)
        except Refusal as trouble:
            if self._trouble != str(trouble):
                self.screen.warning(str(trouble))
            self._trouble = str(trouble)
            return
        if notice := self.ledger.take_notice():
            self.screen.warning(notice)
        if notice or revision < self.revision:
            self.screen.facts("The campaign's file was replaced. It now stands like this.", *recap(state))
        elif (missed := revision - self.revision - MAX_NEWS) > 0:
            self.screen.aside(f"{plural(missed, 'move')} went by, which /journal shows. Then:")
        for record, entry in news:
            is_latest = record.revision == own == revision
            if is_latest and entry and any(isinstance(event, AdventureOpened) for event in record.events):
                show_opening(self.screen, entry, state, quick_start=quick_start)
            else:
                self._show(record, entry, own=record.revision == own)
        self._tell_of(lost)
        known = self.state.clashes
        self.revision, self.state, self._trouble = revision, state, ""
        if state.clashes != known:  # settling one renumbers the others
            self._tell_of_clashes()

    def _tell_of_clashes(self) -> None:
        if self.state.clashes:
            self.screen.facts(*clash_lines(enumerate(self.state.clashes, 1)))
            self.screen.aside(HOW_TO_SETTLE)

    def _tell_of(self, lost: list[Loss]) -> None:
        for loss in reversed(lost):
            yours = without_pictures(loss.text)
            self.screen.facts(f"{loss.by or HOST} {loss.how} your writing in entry {loss.entry}. Yours read: “{yours}”")

    def _news(self, view: View) -> list[tuple[Record, Entry | None]]:
        records = [record_of(*view.log.stored(number - 1, 1)) for number in newest(view.log, self.revision, MAX_NEWS)]
        return [
            (
                each,
                None if each.kind == "talk" else view.journal.move(each.revision if each.events else each.target or 0),
            )
            for each in records
            if each.kind != "kept"
        ]

    def _show(self, record: Record, entry: Entry | None, own: bool) -> None:
        who = "You" if own else record.author or "Another screen"
        if entry is None:
            self.screen.facts(f"{who}, at the table: {record.said}")
        elif record.kind != "move":
            self.screen.facts(f"{record.kind.title()}ne{'' if own else f' by {who}'}: {summary(entry)}")
        elif not own:
            self.screen.facts(f"[{entry.number}] {who}:")
            self.screen.cards(told(entry))
        elif all(card.kind == "story" for card in cards(entry)):
            self.screen.aside(guidance.saved(entry.number, cards(entry)[0].prose))
        else:  # the player's own words are on the screen already
            self.screen.cards(replace(card, prose="") for card in told(entry))
