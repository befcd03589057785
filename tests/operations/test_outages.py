"""A real server is killed. The stored times are then moved back, so that nobody has to wait."""

import pytest

from tests.support.races import enter, shortest_win, summoned
from tests.support.stored import query

TIMES = {
    "storage_heartbeat": ["at"],
    "races_seat": ["here_until"],
    "races_race": ["starts_at"],
    "game_game": ["created_at", "deadline"],
}


@pytest.mark.slow
def test_a_rated_race_goes_on_unrated_after_the_server_was_down_for_80_seconds(serve, visit):
    server = serve()
    ann, bo = visit(server), visit(server)
    address = ann.post("/race/quick/", person="").url.path
    room = enter(ann, address)
    bo.post("/race/quick/")
    anns, bos = summoned(ann, room), summoned(bo, enter(bo, address))
    anns.until(lambda: anns.status["status"] == "playing")
    line = shortest_win(query(server, "SELECT deal FROM races_race")[0][0])
    bos.until(lambda: bos.status["status"] == "playing")
    anns.play(*line)
    server.kill()
    for table, columns in TIMES.items():
        for column in columns:
            query(server, f"UPDATE {table} SET {column} = datetime({column}, '-80 seconds')")
    query(server, "UPDATE game_logrow SET at_ms = at_ms - 80000")
    server.start()

    room = enter(ann, address)
    assert bo.sit(bos.path, bos.page).play(*line).status["status"] == "won"
    room.until(lambda: "the server was interrupted" in room.text("room-heading"))
    assert query(server, "SELECT races, value FROM races_rating") == [(0, 1500)] * 2
