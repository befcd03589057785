"""Measures one socket's round trip, and keeps what its player has earned by waiting for cards."""

from math import inf
from time import monotonic

from game.engine import lag

FIRST_PROBES = 3
PROBE_EVERY_S = 1
OUTAGE_S = 2.5  # A reply later than this says nothing about the line's usual speed.
NOTICEABLE_MS = 40  # Each probe costs a message, so a quicker line is left alone.
SLOW_MS = 120


class LagMeter:
    """A new socket starts from nothing, which is why a wait that spans a reconnect earns none."""

    def __init__(self, *, is_dealing: bool) -> None:
        self._round_trip = lag.RoundTrip()
        self._probe: int | None = None
        self._probed_at = -inf
        self._last_claim_ms = 0
        self._is_owed = is_dealing  # A card that was new to the player can be claimed for once.
        self.earned_ms = 0  # Kept through a refusal, for the next move that is stored.

    @property
    def is_slow(self) -> bool:
        return self._round_trip.ms >= SLOW_MS

    def status(self, frame: int) -> dict[str, object]:
        """The status fields for a frame that is about to be sent."""
        fields: dict[str, object] = {"slow": True} if self.is_slow else {}
        if self._is_probe_due():
            self._probe, self._probed_at = frame, monotonic()
            fields["probe"] = True
        return fields

    def hear_reply(self, frame: int) -> None:
        passed = monotonic() - self._probed_at
        if frame == self._probe and passed < OUTAGE_S:
            self._probe = None
            self._round_trip.add(int(passed * 1000))

    def moved(self, *, has_turned_card: bool) -> None:
        self.earned_ms = 0
        self._is_owed |= has_turned_card

    def claim(self, waited_ms: int) -> None:
        self._last_claim_ms = waited_ms
        if self._is_owed and waited_ms > 0:
            self._is_owed = False
            self.earned_ms = lag.earned(waited_ms, self._round_trip.ms)

    def _is_probe_due(self) -> bool:
        passed = monotonic() - self._probed_at
        if self._probe is not None:
            return passed >= OUTAGE_S
        if len(self._round_trip.samples) < FIRST_PROBES:
            return True
        is_noticeable = max(self._round_trip.ms, self._last_claim_ms) >= NOTICEABLE_MS
        return is_noticeable and passed >= PROBE_EVERY_S
