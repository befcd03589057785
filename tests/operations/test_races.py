from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.support.markup import listed
from tests.support.races import enter, gather, rivals_in, shortest_win, summoned
from tests.support.stored import query
from tests.support.waiting import eventually


def test_a_race_over_two_processes_outlives_the_one_that_started_it(serve, visit, services):
    doomed, survivor = serve(count=2, **services)
    host, rival = visit(doomed), visit(survivor)
    address, (hosts_room, rivals_room) = gather(host, rival)
    host.post(f"{address}act/", do="start")
    hosts, rivals = summoned(host, hosts_room), summoned(rival, rivals_room)
    for board in (hosts, rivals):
        board.until(lambda board=board: board.status["status"] == "playing")
    line = shortest_win(query(doomed, "SELECT deal FROM races_race")[0][0])
    hosts.play(*line[:20])
    rivals.play(*line[:10])
    for room in (hosts_room, rivals_room):
        room.until(lambda room=room: [moves for _, moves in rivals_in(room)] == [20, 10])

    in_flight = hosts.message(line[20], 21)
    hosts.raw.send(in_flight)
    doomed.kill()
    rivals.play(*line[10:])
    host.server = survivor
    hosts_room, hosts = enter(host, address), host.sit(hosts.path, hosts.page)
    assert hosts.status["moves"] in (20, 21)
    hosts.send(in_flight)
    hosts.counter = 21
    hosts.play(*line[21:])

    for room in (hosts_room, rivals_room):
        room.until(lambda room=room: "podium" in room.regions["room-podium"])
    results = [listed(room.regions["room-results"]) for room in (hosts_room, rivals_room)]
    assert [row[:4] for row in results[0]] == [row[:4] for row in results[1]]
    assert [(row.moves, row.is_own) for row in results[0]] == [
        (len(line), False),
        (len(line), True),
    ]
    stored = query(survivor, 'SELECT action FROM game_logrow ORDER BY game_id, "index"')
    assert [action for (action,) in stored] == line * 2


def press_quick_race(bot):
    """Returns the room's address, or None if a long wait for a lock ended in "try again"."""
    answer = bot.post("/race/quick/", person=1)
    assert answer.status_code in (302, 503)
    return answer.headers.get("Location")


def check_twenty_who_ask_at_once_are_paired(servers, visit):
    bots = [visit(server) for server in servers * 10]

    def wait_for_a_person(bot):
        # The room's page may queue behind the pairs that wait for a deal, and a seat that no
        # socket renews is taken for abandoned after nine seconds.
        bot.http.follow_redirects = False
        address = eventually(lambda: press_quick_race(bot), patience=60)
        bot.connect(f"/ws{address}?lang=en")
        return address

    with ThreadPoolExecutor(20) as threads:
        list(threads.map(lambda bot: bot.get("/race/"), bots))
        rooms = list(threads.map(wait_for_a_person, bots))
    assert sorted(map(rooms.count, rooms)) == [2] * 20


def let_time_run_out(server, also=""):
    earlier = "- interval '11 minutes'"
    query(
        server,
        f"UPDATE game_game SET created_at = created_at {earlier}, deadline = deadline {earlier} "
        "WHERE ended_at IS NULL;"
        f"UPDATE races_race SET starts_at = starts_at {earlier} WHERE NOT is_over; {also}",
    )


def check_a_race_whose_time_is_up_is_settled_once(servers, visit):
    host, rival = map(visit, servers)
    address, rooms = gather(host, rival)
    host.post(f"{address}act/", do="start")
    let_time_run_out(servers[0])
    for room in rooms:
        room.until(lambda room=room: "Nobody cleared" in room.text("room-heading"))
    assert query(servers[0], "SELECT action FROM game_logrow") == [("time-up",)] * 2
    assert query(servers[0], "SELECT place, points FROM races_racer") == [(1, 0)] * 2


def check_one_computer_is_sent_and_its_race_rated_once(servers, visit):
    guest = visit(servers[0])
    room = enter(guest, guest.post("/race/quick/").url.path)
    board = summoned(guest, room)
    board.until(lambda: board.status["status"] == "playing")
    let_time_run_out(servers[0], "UPDATE races_computerracer SET cards_left = 0")
    room.until(lambda: "Your rating 1265 −235" in room.text("room-results"))
    assert query(servers[0], "SELECT count(*) FROM races_computerracer") == [(1,)]
    assert query(servers[0], "SELECT round(value), races FROM races_rating") == [(1265, 1)]


def test_two_processes_settle_rate_and_pair_as_one(serve, visit, services):
    servers = serve(count=2, **services)
    check_a_race_whose_time_is_up_is_settled_once(servers, visit)
    check_one_computer_is_sent_and_its_race_rated_once(servers, visit)
    check_twenty_who_ask_at_once_are_paired(servers, visit)


def test_a_race_is_rated_once_although_processes_are_killed_while_and_after_they_rate_it(
    serve, visit, services
):
    doomed, next_doomed, survivor = serve(count=3, **services)
    winner, loser = visit(survivor), visit(doomed)
    address = winner.post("/race/quick/", person="").url.path
    room = enter(winner, address)
    loser.post("/race/quick/")
    winners, losers = summoned(winner, room), summoned(loser, enter(loser, address))
    for board in (winners, losers):
        board.until(lambda board=board: board.status["status"] == "playing")
    line = shortest_win(query(survivor, "SELECT deal FROM races_race")[0][0])
    winners.play(*line)
    last = losers.play(*line[:-1]).message(line[-1], len(line))
    rated = "SELECT round(value), races FROM races_rating ORDER BY value"
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ '_rating'"

    with psycopg.connect(services["DATABASE_URL"]) as blocker:
        blocker.execute("SELECT 1 FROM races_rating FOR UPDATE")
        losers.raw.send(last)
        eventually(lambda: query(survivor, waiting))
        doomed.kill()
    loser.server = next_doomed
    losers = loser.sit(losers.path, losers.page)
    assert losers.status["status"] == "playing"
    losers.raw.send(last)
    eventually(lambda: query(survivor, rated) == [(1258, 1), (1742, 1)])
    next_doomed.kill()
    loser.server = survivor
    losers = loser.sit(losers.path, losers.page)
    assert losers.status["status"] == "won"
    losers.send(last)
    room.until(lambda: "Your rating 1742 +242" in room.text("room-results"))
    assert query(survivor, rated) == [(1258, 1), (1742, 1)]
    assert query(survivor, "SELECT score FROM races_ratedrace ORDER BY score") == [(0,), (1,)]
