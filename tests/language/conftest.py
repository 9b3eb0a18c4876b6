import pytest

from rfyd.campaign.library.folder import Library
from rfyd.play import play

CROWD = """\
/world genre=pulp
/assume The watch can be bought
/hero Ada Byron tags="Lock picker, Climber" items="Rope, Rope ladder" dice=3,3,3,4,4,5,4,4,4,2,2,3,6,6,6,1,1,1,3
/ally Pip the Bold
/ally Old Tom
/supply Lamp oil
/scene location=Docks purpose="Find the boat" pieces="crates, fog"
/monster Cave bear hp=9
/monster Goblin hp=4
/monster Goblin 2 hp=4
/thread Room 101 clock=6 notes="Who has the key?"
/npc Captain Vane notes="Owes us"
"""


def _crowded(home):
    ledger = Library(home).vacant("Crowd")
    ledger.create(1)
    for line in CROWD.splitlines():
        play(ledger, line)
    return ledger


@pytest.fixture
def ledger(home):
    """A campaign whose names have spaces, numbers and shared words."""
    return _crowded(home)


@pytest.fixture(scope="session")
def crowd(tmp_path_factory):
    """The same, in a conflict, for tests that only read."""
    ledger = _crowded(tmp_path_factory.mktemp("crowd"))
    play(ledger, "/conflict spend=Luck dice=6,5,3,2,1")
    return ledger


@pytest.fixture(scope="session")
def state(crowd):
    return crowd.state()
