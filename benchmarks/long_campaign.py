"""A long campaign of mixed play, made by the real parser, rules and log, but in one transaction to save time."""

import random
from itertools import count

from rfyd import Refusal
from rfyd.campaign.library.folder import Library
from rfyd.language.parser import parse
from rfyd.rules.awaiting import awaiting

WORDS = "rain ferry lamp the a of and harbour rope guard slips waits under old Ada Bram whispers door tide cold".split()  # noqa: SIM905
SETUP = [
    '/world genre="occult pulp" setting="Lisbon, 1931" premise="Thieves of relics"',
    "/rule scenes_per_level 1000",  # or the heroes would retire
    '/hero Ada concept="A smuggler" tags="Climber, Liar" items="Rope, Mail shirt"',
    '/hero Bram concept="A priest" tags="Latin, Boxer"',
    "/set Ada max_hp=60 hp=60",
    "/set Bram max_hp=60 hp=60",
]
OPEN_THREADS = 6


def prose(chance, words):
    return " ".join(chance.choices(WORDS, k=words)).capitalize() + "."


def scene(number, chance, view):
    """About twenty entries. The cast and the threads only grow, as in a campaign that nobody tidies."""
    yield f'/scene location="Pier {number}" purpose="{prose(chance, 5)}" pieces="crates, a dozing guard"'
    if number % 4 == 0:
        yield f'/npc Stranger{number} notes="{prose(chance, 15)}"'
    if number % 8 == 0:
        yield f'/thread Riddle{number} clock=6 notes="{prose(chance, 15)}"'
        if any(thread.name == f"Riddle{number - 8 * OPEN_THREADS}" for thread in view.state.threads):
            yield f"/close Riddle{number - 8 * OPEN_THREADS}"
    for _ in range(6):
        yield prose(chance, chance.randint(10, 110))
        if chance.random() < 0.05:
            yield f"/edit {view.revision} {prose(chance, 40)}"
        yield chance.choice(["/test Ada dex hard use=Climber", "/test Bram wis", "/ask Is it locked?", "/spark"])
        if chance.random() < 0.1:
            yield chance.choice(["/undo", "/say Back in five minutes"])
    if number % 3 == 0:
        yield from ("/monster Ghoul hp=40", "/attack Ada Ghoul", "/defend Bram Ghoul", "/attack Bram Ghoul")
    if number % 5 == 0:
        yield '/conflict goal="Take the lighthouse" method="By night" party=Ada,Bram difficulty=hard danger=medium'
        yield from ("/settle sure=yes", f"/finish {prose(chance, 30)}")
    yield from sequel(number, chance, view)


def sequel(number, chance, view):
    yield f"/end {prose(chance, 30)}"
    if not all(hero.unhurt for hero in view.state.characters):
        yield "/rest sure=yes"
    if awaiting(view.state).kind == "levelup":
        yield from (f"/levelup {hero} tag=Veteran{number}" for hero in ("Ada", "Bram"))


def make(name, entries):
    """Whole scenes until the journal has this many entries, and then one that stays open."""
    ledger = Library().vacant(name)
    ledger.create(seed=1)
    return play_on(ledger, entries, seed=1)


def play_on(ledger, entries, seed):
    """As many entries more, in a new campaign or in one that `make` made."""
    chance = random.Random(seed)
    with ledger.view(writing=True) as view:

        def play(line):
            # With an id, as from the web app, so that the reply is stored too.
            try:
                ledger.apply_in(view, *parse(line, view.state), request=f"{chance.getrandbits(128):032x}")
            except Refusal as refusal:
                raise SystemExit(f"{line[:80]}: {refusal}") from refusal
            return {"/undo": -1, "/say": 0, "/edit": 0}.get(line.split()[0], 1)

        added = sum(map(play, sequel(view.state.scene.number, chance, view) if view.revision else SETUP))
        for number in count(view.state.scenes_completed + 1):
            if added >= entries:
                break
            added += sum(map(play, scene(number, chance, view)))
        play('/scene location="The last pier"')
    return ledger
