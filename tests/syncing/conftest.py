import pytest
from devices import Device


@pytest.fixture
def place(tmp_path):
    return tmp_path / "place"


@pytest.fixture
def desk(tmp_path, place):
    """A device whose campaign is in the place."""
    device = Device(tmp_path / "desk", place)
    device.create("Tale", "/hero Ada", "One.")
    device.sync()
    return device


@pytest.fixture
def phone(tmp_path, place, desk):
    device = Device(tmp_path / "phone", place)
    device.sync()
    return device
