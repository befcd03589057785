"""The daily's result: its rivals, its share text, and what it leaves to the analysis."""

import html
import re
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from game.engine.moves import Command, Hint, Turn, parse_move
from leaderboard import sharing
from leaderboard.ranking.own_place import Places
from storage.models import Job
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK, QUICK_LINE
from tests.support.markup import ANY_CARD, listed, text_of
from tests.support.results import store_results
from tests.support.visitors import deal_daily, play

DAY = "2026-06-10"


def shared(result):
    return html.unescape(re.search(r"<textarea[^>]*>(.*?)</textarea>", result, re.DOTALL)[1])


def tiles(pyramid):
    return [line.strip() for line in pyramid.splitlines()]


def test_the_result_has_the_rivals_on_either_side_and_the_streak(guest, clock):
    store_results(DAY, [(seconds * 1000, 50) for seconds in (30, 40, 50, 70, 80)])
    result = guest.win(DAY, clock, 60).result()
    rows = [(row.rank, row.name) for row in listed(result)]
    assert rows == [(3, "Player 2"), (4, "You"), (5, "Player 3")]
    assert ('id="own-rank">4<' in result, 'data-streak="1"' in result) == (True, True)


def test_a_members_result_has_the_club_instead_and_keeps_the_days_rank(guest, clock):
    store_results(DAY, [(30_000, 50)])
    guest.make_club("Kontoret")
    result = guest.win(DAY, clock).result()
    assert ("Kontoret 1 You 1:00" in text_of(result), "Player 0" in result) == (True, False)
    assert 'id="own-rank">2<' in result


def test_a_provisional_result_does_not_read_the_club_that_it_does_not_show(guest, clock):
    guest.make_club("Kontoret")
    session = guest.win(DAY, clock, seconds=15)
    with CaptureQueriesContext(connection) as made:
        assert "data-proof" in session.result()
    assert not any("leaderboard_member" in each["sql"] for each in made)


@pytest.mark.postgres
def test_every_viewers_rivals_come_of_the_same_four_queries(db, clock, django_assert_num_queries):
    attempts = store_results(DAY, [(9000, 50), (8000, 70), (8000, 60), (8000, 60), (9500, 50)])
    viewers = [attempts[number].player_id for number in (2, 3, 1, 0, 4)]
    with django_assert_num_queries(4):
        places = Places(date.fromisoformat(DAY), viewers, viewers)
    shown = ["".join(row.name[-1] for row in listed(places.rivals(each))) for each in viewers]
    assert shown == ["u3", "2u1", "3u0", "1u4", "0u"]  # The viewer is "You".


def test_the_pyramid_is_built_from_the_bottom_by_pace_hints_and_undos():
    actions = [Turn.DRAW] * 7 + [Hint(Turn.DRAW), Command.UNDO, Turn.DRAW]
    times = [1000, 2000, 4000, 6000, 16_000, 17_000, 18_000, 19_000, 20_000, 21_000]
    pyramid = sharing.pyramid(list(zip(actions, times, strict=True)), 0)
    assert tiles(pyramid) == ["🟩", "💡↩️", "🟧🟩🟩", "🟩🟩🟨🟨"]


def test_two_deals_that_are_played_alike_are_shared_alike(guest, clock):
    """The second has the same line with other values and suits."""
    other = QUICK.translate(str.maketrans("A2QJCDHS", "2AJQHSCD"))
    texts = []
    for day, deal in ((DAY, QUICK), ("2026-06-12", other)):
        deal_daily(day, deal)
        session = guest.start(day)
        for move in QUICK_LINE:
            clock.shift(2)
            session = play(session, move)
        texts.append(shared(session.result()).splitlines()[1:-1])
        clock.shift(timedelta(days=2))
    assert texts[0] == texts[1]
    assert not ANY_CARD.search("".join(texts[0]))


def test_the_pyramid_does_not_tell_drawing_from_pairing():
    def at_one_pace(moves):
        return sharing.pyramid([(move, 2000 * at) for at, move in enumerate(moves, 1)], 0)

    lines = (map(parse_move, line) for line in (QUICK_LINE, ORDINARY_LINE))
    assert len({at_one_pace(line) for line in lines}) == 1


def test_ending_a_game_and_showing_its_result_asks_for_neither_par_nor_skill(guest, clock):
    lost = play(guest.game_at(f"/play/?deal={ORDINARY}"), "draw", "give-up")
    won = play(guest.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE)
    for session in (lost, won, guest.win(DAY, clock)):
        assert "/ws/play/" not in session.result() + guest.page(session.game.get_absolute_url())
    assert not Job.objects.filter(task__in=["par", "assess"]).exists()
