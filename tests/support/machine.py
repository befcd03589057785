"""The machine under a site in the test's own process: it runs, goes down, or has its clock set."""

import time
from datetime import timedelta

from storage import uptime
from storage.clock import system_clock


class Machine:
    def __init__(self, clock):
        self._clock, self._set_ms = clock, 0

    def since_boot_ms(self):
        return time.time_ns() // 1_000_000 - self._set_ms

    def boot(self):
        self.pulse = uptime.Pulse()
        self.pulse.beat()

    def run(self, seconds):
        for passed in range(0, seconds, 5):
            self.stall(seconds=min(5, seconds - passed))
            self.pulse.beat()

    def stall(self, **length):
        """Nothing is written meanwhile, and the site has yet to notice."""
        self._clock.shift(timedelta(**length))

    def go_down(self, **length):
        self.stall(**length)
        self.boot()

    def set_clock(self, *, is_noticed=True, **by):
        system_clock.read()
        self._set_ms += timedelta(**by) // timedelta(milliseconds=1)
        self._clock.shift(timedelta(**by))
        if is_noticed:
            self.pulse.beat()
