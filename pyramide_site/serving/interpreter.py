"""Python's own pauses, which every socket would otherwise feel."""

import gc
import sys

FEWEST_ENDED = 2000
ENDED_PER_OPEN = 4
_NEVER = 10**9


def share_fairly() -> None:
    # The event loop gives up the interpreter at every read and write. While a page is being
    # drawn, it would wait 5 ms each time to get it back.
    sys.setswitchinterval(0.001)


class Collector:
    """Keeps young collections to a few milliseconds, and makes full ones rare.

    A full one visits every open socket's objects, and takes about a second for 2,500. What it
    finds is what ended connections have left, so it runs when enough of those have piled up.
    """

    def __init__(self) -> None:
        self._ended = 0
        gc.collect()
        gc.freeze()
        gc.set_threshold(500, 1, _NEVER)

    def note_ended(self, still_open: int) -> None:
        self._ended += 1
        if self._ended >= FEWEST_ENDED + ENDED_PER_OPEN * still_open:
            self._ended = 0
            gc.collect()
