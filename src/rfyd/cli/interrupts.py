"""Ctrl-C, wherever it lands."""

import os
import signal
from types import FrameType

STATUS = 130


def watch() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a job in the background ignores Ctrl-C
        signal.signal(signal.SIGINT, _interrupt)


def _interrupt(_number: int, frame: FrameType | None) -> None:
    """An import may print an exception, swallow it or turn it into another. So there the program just ends."""
    while frame:
        if frame.f_code.co_filename == "<frozen importlib._bootstrap>":
            os._exit(STATUS)
        frame = frame.f_back
    raise KeyboardInterrupt
