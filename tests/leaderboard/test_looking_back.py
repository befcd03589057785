import random
import re
from datetime import date, timedelta

import pytest

from game.dealing.solutions import FindPar
from game.engine.deal import Deal
from game.models import Solution
from game.solver.difficulty import win_rate
from leaderboard.dailies import days
from leaderboard.models import Attempt, Daily
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.markup import cards_in
from tests.support.server import Server
from tests.support.stored import query
from tests.support.visitors import Visitor, copenhagen, play
from tests.support.waiting import eventually

DAY = "2026-06-10"


def test_dailies_rise_from_easy_on_monday_to_hard_at_the_weekend(guest, clock):
    week = [date(2026, 6, 1) + timedelta(days=offset) for offset in range(7)]
    shown = [re.search(r"Level: (\w+)", guest.reads(f"/daily/{day}/"))[1] for day in week]
    assert shown == ["Easy", "Easy", "Medium", "Medium", "Medium", "Hard", "Hard"]


@pytest.mark.slow
def test_preparing_deals_each_coming_day_at_its_level_and_changes_none(guest, clock, settings):
    settings.DAYS_PREPARED = 7
    do_jobs()
    deals = dict(Daily.objects.values_list("day", "deal"))
    assert Solution.objects.filter(deal__in=deals.values(), par__gt=0).count() == 7
    for day, deal in deals.items():
        # The deals are random, so this allows six standard errors.
        least, most = days.level_of(day).win_rates
        assert least - 0.17 < win_rate(Deal.parse(deal), random.Random(1), 1000) < most + 0.17
    do_jobs()
    assert dict(Daily.objects.values_list("day", "deal")) == deals
    assert guest.get("/daily/2026-06-11/").status_code == 404


@pytest.mark.slow
def test_a_server_prepares_by_itself(tmp_path):
    with Server(tmp_path, PYRAMIDE_DAYS_PREPARED="2") as server:
        eventually(
            lambda: query(server, "SELECT count(*) FROM game_solution") == [(2,)], patience=60
        )
    assert "Traceback" not in server.log


@pytest.mark.parametrize(("moment", "streak_is_kept"), [("00:59", True), ("01:00", False)])
def test_giving_up_ends_the_ranking_but_not_the_chance_of_the_streak(
    guest, clock, moment, streak_is_kept
):
    game = guest.start(DAY)
    assert "since you gave up" in play(game, "draw", "give-up").result()
    assert guest.start(DAY) == game
    practice = guest.game_at(guest.post(f"{game.get_absolute_url()}play-on/", {"step": 0}).url)
    assert guest.game_at("/daily/") == practice
    clock.move_to(copenhagen(f"2026-06-11 {moment}"))
    assert ('data-streak="1"' in play(practice, *QUICK_LINE).result()) is streak_is_kept
    assert guest.standings(f"/leaderboard/{DAY}/") == []


def test_playing_on_after_a_win_leaves_the_result_alone(guest, clock):
    game = guest.win(DAY, clock, seconds=90).game
    again = guest.game_at(guest.post(f"{game.get_absolute_url()}play-on/", {"step": 15}).url)
    clock.shift(5)
    play(again, "p0")
    assert [row.ms for row in guest.standings()] == [90_000]
    assert guest.get(f"/challenge/{again.key}/").status_code == 404


def test_replays_and_the_par_line_open_only_once_the_day_has_closed(guest, clock):
    winner = Visitor()
    game = winner.win(DAY, clock).game
    replay = f"/leaderboard/{DAY}/replay/{Attempt.objects.get().pk}/"
    addresses = [replay, f"/leaderboard/{DAY}/par/", f"{game.get_absolute_url()}solution/"]
    clock.move_to(copenhagen("2026-06-11 00:59"))
    assert [winner.get(address).status_code for address in addresses] == [404, 404, 404]
    assert guest.get(f"/challenge/{game.key}/").status_code == 404
    assert "/replay/" not in guest.page(f"/leaderboard/{DAY}/")

    clock.move_to(copenhagen("2026-06-11 01:00"))
    assert replay in guest.page(f"/leaderboard/{DAY}/")
    assert cards_in(guest.page(f"{replay}?step=15"))[-1] == "KS"
    assert "play-on" not in guest.page(replay)
    guest.page(addresses[1])
    do_jobs(FindPar.name)
    assert "The shortest win: 16 moves" in guest.page(addresses[1])


def test_a_replay_cannot_be_reached_through_another_days_address(guest, clock):
    Visitor().win(DAY, clock)
    assert (
        guest.get(f"/leaderboard/2026-06-01/replay/{Attempt.objects.get().pk}/").status_code == 404
    )
