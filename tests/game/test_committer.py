import asyncio

import pytest
from asgiref.sync import async_to_sync

from game.models import Game, LogRow
from game.play import log
from game.play.committer import committer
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
