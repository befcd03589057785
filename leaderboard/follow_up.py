"""What follows a win of a daily and can wait a moment: totals, leagues and streaks, in batches.

The ending only marks its attempt as `awaits_batch`, and the batch's transaction clears the mark.
"""

import asyncio
import logging

from leaderboard.dailies import streaks
from leaderboard.leagues import tables
from leaderboard.models import RESULTS, Attempt
from leaderboard.ranking import tallies
from players.models import Player
from realtime.hub import hub
from storage import jobs, sql
from storage.threads import UNAVAILABLE, DatabaseThreads
from storage.transactions import write

logger = logging.getLogger(__name__)

GATHER_S = 0.5
PLAYERS_AT_ONCE = 100
_won = asyncio.Event()
_in_thread = DatabaseThreads(1, "follow-up")


def soon() -> None:
    """On the event loop, once an ending is committed."""
    _won.set()


async def follow_forever() -> None:
    """Not a job, which would cost more than a small batch does."""
    while True:
        await _won.wait()
        await asyncio.sleep(GATHER_S)
        _won.clear()
        try:
            if await _in_thread(follow_some):
                _won.set()
        except Exception as error:
            is_odd = not isinstance(error, UNAVAILABLE)
            logger.warning("Some wins are left for a job to count: %r", error, exc_info=is_odd)


def follow_some() -> bool:
    """Follows up one batch. Returns whether more may be waiting."""
    if not (waiting := _waiting(PLAYERS_AT_ONCE)):
        return False
    followed, failed = _follow_around_faults(waiting)
    is_full = len(waiting) == PLAYERS_AT_ONCE
    return (is_full and bool(followed)) or followed | failed != set(waiting)


def _follow_around_faults(player_ids: list[int]) -> tuple[set[int], set[int]]:
    """Who was followed up, and whose data failed. Those keep their marks, for another try."""
    try:
        return _follow(player_ids), set()
    except UNAVAILABLE:
        raise
    except Exception:
        if len(player_ids) == 1:
            logger.exception("The wins of player %s could not be followed up", *player_ids)
            return set(), set(player_ids)
    first, second = map(_follow_around_faults, (player_ids[::2], player_ids[1::2]))
    return first[0] | second[0], first[1] | second[1]


def _follow(player_ids: list[int]) -> set[int]:
    with write(Player.objects.filter(pk__in=player_ids)):
        # Read under the lock: another worker, a log-in or a deletion may have come first.
        wins = Attempt.objects.take_for_batch(player_ids)
        if winners := {win.player_id for win in wins}:
            tallies.add(wins)
            tables.refresh(*{win.player_id for win in wins if win.standing in RESULTS})
            streaks.sum_up(winners)
            hub.publish_from_thread(tallies.TOTALS_CHANGED)
    return winners


def _waiting(most: int) -> list[int]:
    statement = "SELECT DISTINCT player_id FROM leaderboard_attempt WHERE awaits_batch LIMIT %s"
    return [player_id for (player_id,) in sql.fetch(statement, most)]


class FollowUpWins(jobs.Task):
    """For the wins of a process that died before its batch, or whose batch failed."""

    name = "follow up wins"
    check_every_s = 10

    def due(self) -> list[str]:
        return [""] if _waiting(1) else []

    def work(self, argument: str) -> bool:
        return follow_some()

    def store(self, argument: str, result: bool) -> None:
        if result:
            jobs.enqueue(FollowUpWins, argument)
