"""A state, saved so that the log need not be replayed from its start."""

import zlib
from collections import deque
from typing import NamedTuple

import msgspec

from rfyd.engine import state as model
from rfyd.engine.state import State, Thread

# A checkpoint serves only the version whose state has this very shape. Any other replays the log instead.
SHAPE = zlib.crc32(
    repr([getattr(kind, "__struct_fields__", ()) for kind in vars(model).values() if isinstance(kind, type)]).encode()
)

_decode = msgspec.json.Decoder(State).decode


class _Unpacked(NamedTuple):
    saved: bytes
    rest: bytes
    threads: list[Thread]


_recent = deque[_Unpacked](maxlen=8)


def pack(state: State) -> str:
    return msgspec.json.encode(state).decode()


def unpack(saved: bytes) -> State:
    """A state of the caller's own.

    The threads grow with the campaign, and decoding them for each move would slow a long one down.
    So they are decoded once and copied, which is enough while they hold only text and numbers.
    """
    known = next((each for each in tuple(_recent) if each.saved == saved), None)
    if known is None:
        whole = _decode(saved)
        rest = msgspec.json.encode(msgspec.structs.replace(whole, threads=[]))
        _recent.appendleft(known := _Unpacked(saved, rest, whole.threads))
    state = _decode(known.rest)
    state.threads = list(map(msgspec.structs.replace, known.threads))
    return state
