"""A full tournament on two processes. One is killed in a round, and the host ends the next."""

import asyncio
import random
from collections import defaultdict
from functools import partial

from races.tournaments.models import MOST_ENTRANTS
from tests.support.crowd import script
from tests.support.deals import dealt, played
from tests.support.entrants import StubbornEntrant
from tests.support.logs import logged
from tests.support.races import shortest_win
from tests.support.stored import query
from tests.support.tournaments import SETTINGS, table_in, table_in_csv

LONGEST_S = 500
DETOUR = ["draw", "undo"]  # Legal a second time, so nothing but the log would show it doubled.


def is_fast(number):
    """Every fifth player, who wins if there is time."""
    return number % 5 == 4


async def until(condition):
    while not await asyncio.to_thread(condition):  # noqa: ASYNC110
        await asyncio.sleep(0.05)


async def gather_in(address, players):
    for player in reversed(players[::2]):  # So that seats and players are in different orders.
        await player.request("POST", "/race/")
    for player in players:
        await player.request("POST", f"{address}act/", do="join", nickname=player.name)


async def press(host, address, word, number):
    """Until it has had its effect, since a busy site may ask for another try. Returns the deal."""
    is_over = word == "end"
    statement = f"SELECT deal FROM races_race WHERE round_number = {number} AND is_over = {is_over}"

    def has_worked():
        host.post(f"{address}act/", do=word, round=number, screen="")
        return query(host.server, statement)

    await until(has_worked)
    return query(host.server, statement)[0][0]


async def round_with_a_kill(players, deal, doomed):
    """The fast win. The rest give up on the way, the first of them without a move."""
    win = await asyncio.to_thread(shortest_win, deal)
    scripts = [
        script(dealt(deal), DETOUR * (number % 4) + win)
        if is_fast(number)
        else [*script(dealt(deal), win[: number and 6 + number % 11]), {"do": "give-up"}]
        for number in range(len(players))
    ]
    async with asyncio.TaskGroup() as playing:
        for player, steps in zip(players, scripts, strict=True):
            playing.create_task(player.play_round(steps))
        await until(lambda: sum(each.acked for each in players) > sum(map(len, scripts)) / 3)
        doomed.kill()


async def round_ended_early(players, deal, end):
    """Some have won, some are about to, and the rest would never stop."""
    win, chance = await asyncio.to_thread(shortest_win, deal), random.Random(1)
    lines = [
        DETOUR * (number % 7) + win
        if is_fast(number)
        else win[: chance.randrange(9)] + DETOUR * 400
        for number in range(len(players))
    ]
    async with asyncio.TaskGroup() as playing:
        tasks = [
            playing.create_task(player.play_round(script(dealt(deal), line)))
            for player, line in zip(players, lines, strict=True)
        ]
        await until(lambda: sum(task.done() for task in tasks) >= 5)
        await end()


def results_by_the_logs(server, players, number):
    """Each name's cards left, time and moves, if the log holds just what was accepted."""
    logs = defaultdict(list)
    for row in logged(server):
        logs[row.game_id].append((row.place, row.page, row.counter, row.action))
    games = {key: rest for key, *rest in query(server, "SELECT key, id, deal, ms FROM game_game")}
    results = {}
    for player in players:
        key, page, steps, accepted = player.games[number]
        game_id, deal, ms = games[key]
        line = [step["do"] for step in steps[:accepted]]
        ending = [(accepted, "", 0, "time-up")] if accepted < len(steps) else []
        rows = [(index, page, index + 1, word) for index, word in enumerate(line)]
        assert logs[game_id] == rows + ending
        moves = [word for word in line if word != "give-up"]
        results[player.name] = cards_left(deal, moves), ms, len(moves)
    return results


def cards_left(deal, moves):
    standing = []
    for word in moves:
        standing = standing[:-1] if word == "undo" else [*standing, word]
    return played(dealt(deal), standing).left.bit_count()


def points_for(results):
    """The rule as the screen states it."""
    merits = {name: (left,) if left else (0, *score) for name, (left, *score) in results.items()}
    return {
        name: 5 * (moves > 0) + 5 * (left == 0) + sum(merits[name] < m for m in merits.values())
        for name, (left, _, moves) in results.items()
    }


async def test_no_move_or_point_is_lost_or_doubled(serve, visit, services):
    doomed, survivor = servers = await asyncio.to_thread(serve, count=2, **services)
    host = visit(survivor)
    address = host.post("/race/tournament/").url.path.removesuffix("screen/")
    host.post(f"{address}host/", **SETTINGS | {"minutes": 10})
    screen = host.connect(f"/ws{address}screen/?lang=en")
    players = [
        StubbornEntrant(
            f"Player {number}",
            servers,
            random.Random(number),
            pause_s=0.4 if is_fast(number) else 2,
        )
        for number in range(MOST_ENTRANTS)
    ]
    start, end = (partial(press, host, address, word) for word in ("start", "end"))

    async with asyncio.timeout(LONGEST_S), asyncio.TaskGroup() as phones:
        await gather_in(address, players)
        for player in players:
            phones.create_task(player.stay_to_the_end(address))
        await round_with_a_kill(players, await start(1), doomed)
        assert sum(player.connects for player in players) > len(players) * 1.2
        await asyncio.to_thread(doomed.start)
        await round_ended_early(players, await start(2), partial(end, 2))

    assert query(survivor, "SELECT count(*) FROM game_game") == [(2 * len(players),)]
    first, second = (points_for(results_by_the_logs(survivor, players, n)) for n in range(2))
    stored = query(survivor, "SELECT nickname, scores FROM races_entrant")
    assert sorted(stored) == sorted((name, [first[name], second[name]]) for name in first)

    merits = {name: (first[name] + second[name], second[name]) for name in first}
    table = sorted(
        (1 + sum(other > merit for other in merits.values()), name, merit[0])
        for name, merit in merits.items()
    )
    [(key,)] = query(survivor, "SELECT key FROM races_tournament")
    screen.until(lambda: "podium" in screen.regions.get("screen-main", ""))
    assert sorted(table_in(screen.regions["screen-main"])) == table
    assert sorted(player.own_line for player in players) == table
    assert sorted(table_in_csv(host.get(f"/race/tournament/{key}/csv/").content)) == table
    # A deadlock is retried, so it would show only as a second in which nobody can move.
    deadlocks = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"
    assert query(survivor, deadlocks) == [(0,)]
