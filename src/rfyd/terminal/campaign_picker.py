"""`rfyd play` with no campaign named: choose one, or make one."""

from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library, NoCampaign
from rfyd.campaign.state_json import summary_json
from rfyd.errors import NotUnderstood, Refusal
from rfyd.terminal.keyboard import Keyboard
from rfyd.wording.recap import summary_line

MAX_OFFERED = 9
FIRST_NAME = "My campaign"


def choose(library: Library, keyboard: Keyboard) -> Ledger:
    screen, ledgers = keyboard.screen, library.ledgers()
    offered = {str(number): ledger for number, ledger in enumerate(ledgers[:MAX_OFFERED], 1)}
    question = f"Name your first campaign (Enter for “{FIRST_NAME}”):"
    if ledgers:
        screen.heading("Your campaigns")
        screen.say(*(f"  {number}. {summary_line(summary_json(ledger))}" for number, ledger in offered.items()))
        screen.say(*([f"  And {len(ledgers) - MAX_OFFERED} more, by name."] if len(ledgers) > MAX_OFFERED else []))
        question = "A number, or the name of a new campaign (Enter for 1):"
    while True:
        answer = keyboard.answer(question) or ("1" if ledgers else FIRST_NAME)
        if answer.casefold() == "/quit":
            raise EOFError
        if answer.startswith("/") and answer.split()[0][1:].isalpha():  # a command, and no path
            screen.refusal("A campaign comes first, and commands after. Type a name, or just press Enter.")
            continue
        try:
            ledger = offered.get(answer) or _named(library, answer)
            ledger.state()
        except Refusal as refusal:
            screen.refusal(str(refusal))
        else:
            screen.gap()
            return ledger


def _named(library: Library, name: str) -> Ledger:
    try:
        return library.locate(name)
    except NoCampaign:
        if name.isdecimal() and len(name) < 3:
            raise NotUnderstood(f"There is no number {name} in the list.") from None
        ledger = library.vacant(name)
        ledger.create()
        return ledger
