"""A room is read again after every join and ending, so that must stay cheap in a full field."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from races.display.room_views import Presenter
from tests.support.deals import QUICK_LINE
from tests.support.visitors import play


def test_only_a_log_that_has_grown_unheard_is_read_again(office):
    office.start()
    for visitor in office.all:
        play(office.game(visitor), *QUICK_LINE[:3])
    room = office.tournament.room
    earlier = Presenter(room, set())
    play(office.game(office.bo), QUICK_LINE[3])
    with CaptureQueriesContext(connection) as queries:
        later = Presenter(room, set(), earlier)
    assert [progress.moves for progress in later.progress.values()] == [3, 4, 3]
    assert sum("at_ms" in query["sql"] for query in queries) == 1
