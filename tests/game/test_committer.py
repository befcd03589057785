import asyncio

import pytest
from asgiref.sync import async_to_sync

from game.models import Game, LogRow
from game.play import log
from game.play.committer import LONGEST_GATHER_S, Pace, committer
from players.models import Player

pytestmark = pytest.mark.postgres


def test_a_taken_place_or_a_deleted_game_fails_only_its_own_row(transactional_db):
    player = Player.objects.create(guest_key="guest")
    ids = [Game.objects.create(player=player).pk for _ in range(9)]
    log.append(log.Row(ids[2], 0, "undo", 0))
    Game.objects.filter(pk=ids[7]).delete()

    async def commit_together():
        rows = [log.Row(game_id, 0, "draw", 0) for game_id in [*ids, ids[0]]]
        return await asyncio.gather(*map(committer.commit, rows))

    stored = async_to_sync(commit_together)()
    assert [number for number, is_stored in enumerate(stored) if not is_stored] == [2, 7, 9]
    assert LogRow.objects.filter(action="draw").count() == 7


def test_moves_wait_for_company_only_as_far_as_the_process_is_busy():
    pace = Pace(now=0, cpu_s=0)
    assert pace.gather_s(now=0.01, cpu_s=0.01) == 0  # One page is no crowd.
    assert pace.gather_s(now=1, cpu_s=0.1) == 0
    assert 0 < pace.gather_s(now=2, cpu_s=0.4) < LONGEST_GATHER_S
    assert pace.gather_s(now=3, cpu_s=1.4) == LONGEST_GATHER_S
    assert pace.gather_s(now=3.1, cpu_s=1.4) == LONGEST_GATHER_S
    assert pace.gather_s(now=60, cpu_s=2) == 0
