"""Stop a student's function that does not end.

The limits count the processor's time, so a busy machine changes no verdict. The exception is set
in the caller's thread directly, since a signal reaches only the main thread and may be ignored.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Self, TypeVar

Returned = TypeVar("Returned")

SECONDS = 3.0  # of computing, for one call
IN_ALL = 10  # all the calls of one check may compute for this many times as long
WAITING = 20  # and one call that only waits may last this many times as long


class TooLong(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


class TooSlow(BaseException):
    """Every call ended, but together they took too long."""


class Watchdog:
    """A context in which `run` makes calls under the limits."""

    def __init__(self) -> None:
        self._spent = 0.0
        self._started: tuple[float, float] | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(
            target=self._watch, args=[threading.get_ident()], daemon=True
        )

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()

    def run(self, function: Callable[..., Returned], *arguments: object) -> Returned:
        """`function(*arguments)`, unless it raises TooLong or TooSlow."""
        if self._spent > IN_ALL * SECONDS:
            raise TooSlow
        started = self._started = time.process_time(), time.monotonic()
        try:
            return function(*arguments)
        finally:
            self._started = None
            self._spent += min(_since(started))

    def _watch(self, thread: int) -> None:
        while not self._closed.wait(0.1):
            if started := self._started:
                computed, passed = _since(started)  # several cores compute faster than time passes
                if min(computed, passed) > SECONDS or passed > WAITING * SECONDS:
                    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    interrupt(ctypes.c_ulong(thread), ctypes.py_object(TooLong))


def _since(started: tuple[float, float]) -> tuple[float, float]:
    return time.process_time() - started[0], time.monotonic() - started[1]
