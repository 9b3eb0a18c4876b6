"""An older rfyd must call a file with newer events "newer", never "damaged". So events change only with the number."""

import hashlib

import event_shapes
import pytest

from rfyd.campaign.file import schema

# Add a format here when it is released. From then on its pinned shapes cannot change.
RELEASED = {
    1: "93674be7290fb82c38d23cfb23030eca6cd9e6919bc1b5a6d9f0dd5c34a1b7ce",
    2: "6dae9e801b4c6b60e5f3649d57edd2c1720d30e58b7ffea8c26578cbfd6c5f12",
}


def fields(lines):
    return {path: set(words.split()) for path, _, words in (line.partition(": ") for line in lines)}


def test_the_events_are_those_pinned_to_the_format_number():
    assert event_shapes.present() == event_shapes.pinned(schema.FORMAT), (
        "What is stored has changed. If this format is released, raise FORMAT in file/schema.py and add a step to "
        "its MIGRATIONS. Then run: python tests/event_shapes.py"
    )


@pytest.mark.parametrize(("format", "digest"), RELEASED.items())
def test_a_released_format_is_never_pinned_anew(format, digest):
    assert hashlib.sha256((event_shapes.FOLDER / f"format-{format}.txt").read_bytes()).hexdigest() == digest


@pytest.mark.parametrize("format", RELEASED)
def test_every_released_event_can_still_be_read(format):
    old, now = fields(event_shapes.pinned(format)), fields(event_shapes.present())
    assert [path for path, held in old.items() if not held <= now.get(path, set())] == []
    new_fields = [path for path in now.keys() - old.keys() if path.rpartition(".")[0] in old]
    assert [path for path in new_fields if "?" not in path.rpartition(".")[2]] == [], "a new field needs a default"
