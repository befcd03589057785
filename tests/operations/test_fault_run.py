"""Two hundred players, while everything behind them crashes in turn. Seeded and bounded."""

import asyncio
import random

from game.engine.moves import parse_action
from game.engine.state import GameState
from leaderboard.dailies import days
from tests.support.crowd import StubbornPlayer, script
from tests.support.deals import QUICK, QUICK_LINE, dealt
from tests.support.logs import logged
from tests.support.stored import deal_quick_daily, query

PLAYERS = 200
LONGEST_S = 200


def wandering_line(chance):
    """Draws and undos would be legal a second time, so a doubled one would show."""
    detours = (["draw"], ["draw", "undo"], *[[]] * 6)
    return [word for move in QUICK_LINE for word in (*chance.choice(detours), move)]


async def crash_in_turn(players, total, victims):
    for number, victim in enumerate(victims, start=1):
        while sum(player.acked for player in players) < total * number / (len(victims) + 2):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        await asyncio.to_thread(getattr(victim, "kill", victim.stop))
        await asyncio.to_thread(victim.start)


async def test_nothing_is_lost_or_doubled(serve, services, postgres, redis):
    servers = await asyncio.to_thread(serve, count=2, **services)
    deal_quick_daily(servers[0])
    chance = random.Random(13)
    lines = [wandering_line(chance) for _ in range(PLAYERS)]
    players = [StubbornPlayer(servers, random.Random(seed), pause_s=1.5) for seed in range(PLAYERS)]
    victims = [servers[0], redis, postgres, servers[1], postgres]
    async with asyncio.timeout(LONGEST_S):
        await asyncio.gather(*(player.start_daily(days.today()) for player in players))
        await asyncio.gather(
            crash_in_turn(players, sum(map(len, lines)), victims),
            *(p.play(script(dealt(QUICK), line)) for p, line in zip(players, lines, strict=True)),
        )

    assert sum(player.connects for player in players) > PLAYERS * 1.5
    logs = {}
    for row in logged(servers[0]):
        logs.setdefault(row.page, []).append((row.place, row.counter, row.action))
    results = query(
        servers[0],
        "SELECT key, a.moves FROM leaderboard_attempt a JOIN game_game g ON g.id = game_id "
        "WHERE finished_at = ended_at AND outcome = 'won'",
    )
    assert len(logs) == len(results) == PLAYERS
    for player, line in zip(players, lines, strict=True):
        assert logs[player.page] == [(index, index + 1, word) for index, word in enumerate(line)]
        state = GameState.begin(dealt(QUICK))
        for *_, action in logs[player.page]:
            state = state.after(parse_action(action), 0)
        assert state.position.is_won
        assert (player.path.split("/")[-2], state.moves) in results
