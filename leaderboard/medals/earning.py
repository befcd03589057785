"""Earning a provisional result its place: what is needed, and whether a game counted."""

from typing import NamedTuple

from game.computers import Times
from leaderboard.medals import confirmation, pace
from leaderboard.models import Attempt


class Proof(NamedTuple):
    """How far a provisional result is from its place."""

    pace_ms: int
    wins: int
    is_being_checked: bool  # It may need no more, which a job is about to find out.
    needed: int = pace.WINS_NEEDED


def proof_of(attempt: Attempt, times: Times | None) -> Proof | None:
    if attempt.is_confirmed:
        return None
    ms, moves, paces = attempt.ms, attempt.moves, confirmation.fresh_paces(attempt.player_id)
    is_being_checked = times is None or pace.is_confirmed(ms, moves, times, paces)
    return Proof(pace.needed_for(ms, moves), pace.wins_in_hand(ms, moves, paces), is_being_checked)
