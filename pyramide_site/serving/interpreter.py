"""Python's own pauses, which every socket would otherwise feel."""

import gc
import sys

LOOK_EVERY = 2000  # Connections ended.
# Of the allocator's blocks, which average about 100 bytes.
BLOCKS_PER_OPEN = 700
SPARE_BLOCKS = 300_000
_NEVER = 10**9


def share_fairly() -> None:
    # While a page is being drawn, the event loop would wait 5 ms for each of its turns.
    sys.setswitchinterval(0.001)


class Collector:
    """Looks at each new object once, a millisecond at a time, and makes full collections rare.

    A full one visits every open socket's objects, and takes about a second for 2,500. Ordinary
    connections leave no cycles for it, so it runs only when memory has outgrown those still open.
    """

    def __init__(self) -> None:
        self._ended = 0
        gc.collect()
        gc.freeze()
        gc.set_threshold(700, _NEVER, _NEVER)
        self._kept = sys.getallocatedblocks()

    def note_ended(self, still_open: int) -> None:
        self._ended += 1
        if self._ended % LOOK_EVERY:
            return
        in_use = BLOCKS_PER_OPEN * still_open
        if sys.getallocatedblocks() > self._kept + in_use + SPARE_BLOCKS:
            gc.collect()
            self._kept = max(self._kept, sys.getallocatedblocks() - in_use)
