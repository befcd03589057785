"""Each trophy is earned by its deed, and not just short of it."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from game import free_play, guide
from game.coaching import Assess
from game.dealing import shuffling
from game.engine.deal import Deal
from game.engine.rules import CLASSIC
from game.models import Assessment, Game, Solution
from game.solver.coach import Report
from journey.models import StepResult
from journey.steps import CHAPTERS, LAST_STEP
from leaderboard.clubs.models import Member
from leaderboard.dailies import days
from leaderboard.models import Attempt, Daily, Standing
from profiles import lifecycle
from races.models import ComputerRacer
from races.play import rounds
from tests.support.deals import KNOWN, QUICK, QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.races import make_room, own_game, press
from tests.support.trophies import earned, player_of, win_typed_deal
from tests.support.visitors import Visitor, copenhagen, deal_daily, play

DAY = "2026-06-10"

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def deal_afresh(guest, monkeypatch):
    """As the site deals a free game, but of the sixteen-move deal."""
    monkeypatch.setattr(shuffling, "shuffled_until_winnable", lambda: Deal.parse(QUICK))

    def deal(**way):
        guest.post("/play/new/", {"choose": "", **way})
        return Game.objects.latest("pk")

    return deal


def store_par():
    Solution.objects.create(deal=QUICK, line=" ".join(QUICK_LINE), par=len(QUICK_LINE))


def store_daily_wins(player, first, count, *, late=timedelta(0)):
    won = [first + number * days.ONE_DAY for number in range(count)]
    deal_daily(first)
    Daily.objects.bulk_create(Daily(day=day, deal=QUICK) for day in won[1:])
    games = Game.objects.bulk_create(Game(player=player, mode="daily", deal=QUICK) for _ in won)
    result = {"player": player, "standing": Standing.RANKED, "ms": 60_000}
    Attempt.objects.bulk_create(
        Attempt(daily_id=day, game=game, finished_at=days.opens_at(day) + late, **result)
        for day, game in zip(won, games, strict=True)
    )


def test_the_first_win_is_not_the_guides_or_a_game_given_up(guest):
    lesson = player_of(guest).games.create(mode="guide", deal=guide.DEAL, opening=guide.OPENING)
    lesson.outcome = "won"
    lesson.save()
    play(guest.game_at(f"/play/?deal={KNOWN[0]['deal']}"), "draw", "give-up")
    assert earned(guest) == set()
    win_typed_deal(guest)
    assert earned(guest) == {"first-win"}


@pytest.mark.parametrize(("trophy", "count"), [("ten-wins", 10), ("hundred-wins", 100)])
@pytest.mark.postgres
def test_wins_are_counted_once_for_each_deal(guest, trophy, count):
    won = {"player": player_of(guest), "mode": "free", "outcome": "won"}
    Game.objects.bulk_create(Game(deal=each["deal"], **won) for each in KNOWN[: count - 1] * 2)
    assert trophy not in earned(guest)
    win_typed_deal(guest)
    assert trophy in earned(guest)


def test_a_relaxed_win_is_neither_an_open_pyramid_nor_a_step(guest, deal_afresh):
    play(deal_afresh(open_pyramid="on"), *QUICK_LINE)
    player_of(guest).games.create(mode="step", deal=QUICK, outcome="won", is_relaxed=True)
    assert "relaxed" not in earned(guest)
    play(deal_afresh(relaxed="on"), *QUICK_LINE)
    assert "relaxed" in earned(guest)


@pytest.mark.postgres
def test_a_comeback_is_a_win_after_giving_the_same_deal_up(guest, clock):
    win_typed_deal(guest)
    clock.shift(timedelta(minutes=1))
    play(game := guest.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE[:3], "give-up")
    assert "comeback" not in earned(guest)
    clock.shift(timedelta(minutes=1))
    guest.post(f"{game.get_absolute_url()}play-on/", {"step": 3})
    play(Game.objects.get(mode="continued"), *QUICK_LINE[3:])
    assert "comeback" in earned(guest)


@pytest.mark.postgres
def test_a_classic_win_is_a_win_but_no_feat_and_no_comeback_in_the_danish_game(guest, clock):
    play(guest.game_at(f"/play/?deal={QUICK}"), "draw", "give-up")
    clock.shift(timedelta(minutes=1))
    store_par()
    Solution.objects.create(deal=QUICK, rules=CLASSIC, par=len(QUICK_LINE))
    play(free_play.new_game(guest.player, Deal.parse(QUICK), rules=CLASSIC), *QUICK_LINE)
    assert earned(guest) == {"first-win"}


@pytest.mark.postgres
def test_par_needs_the_fewest_moves_on_a_deal_that_the_player_could_not_know(
    guest, deal_afresh, clock
):
    store_par()
    win_typed_deal(guest)
    play(deal_afresh(), "draw", *QUICK_LINE)
    play(deal_afresh(open_pyramid="on"), *QUICK_LINE)
    play(game := deal_afresh(), *QUICK_LINE[:3], "give-up")
    guest.post(f"{game.get_absolute_url()}play-on/", {"step": 3})
    play(Game.objects.get(mode="continued"), *QUICK_LINE[3:])
    deal_daily(closed := "2026-06-01")
    play(guest.game_at(guest.post(f"/daily/{closed}/archive/").url), *QUICK_LINE)
    guest.win(DAY, clock, seconds=1)
    player_of(guest).games.create(mode="step", deal=QUICK, outcome="won", moves=len(QUICK_LINE))
    assert "par" not in earned(guest)
    play(deal_afresh(), *QUICK_LINE)
    assert "par" in earned(guest)


def test_a_daily_at_par_counts_once_par_is_known(guest, clock):
    guest.win(DAY, clock)
    assert "par" not in earned(guest)
    store_par()
    assert "par" in earned(guest)


@pytest.mark.postgres
def test_full_skill_needs_a_new_deal_won_through_five_choices_without_a_mistake(guest, deal_afresh):
    def assessed(session, skill, choices):
        Assessment.objects.create(game=session.game, skill=skill, marks=[{"step": 1}] * choices)
        return "full-skill" in earned(guest)

    assert not assessed(win_typed_deal(guest), 100, 5)
    assert not assessed(play(deal_afresh(), "draw", "give-up"), 100, 5)
    assert not assessed(play(deal_afresh(), *QUICK_LINE), 99, 5)
    assert not assessed(play(deal_afresh(), *QUICK_LINE), 100, 4)
    assert assessed(play(deal_afresh(), *QUICK_LINE), 100, 5)


@pytest.mark.postgres
def test_full_skill_by_an_earlier_coach_outlasts_grading_the_game_again(guest, deal_afresh):
    game = play(deal_afresh(), *QUICK_LINE).game
    Assessment.objects.create(game=game, skill=100, marks=[{"step": 1}] * 5, version=1)
    for _ in range(2):
        Assess().store(game.key, Report(60, 50, []))
    assert (Assessment.objects.get().skill, "full-skill" in earned(guest)) == (60, True)


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        (50, {"clean-daily"}),
        (25, {"clean-daily", "silver"}),
        (24, {"clean-daily", "silver", "gold"}),
        pytest.param(1, set(), id="too fast"),
    ],
)
def test_a_dailys_time_earns_its_medals(guest, clock, seconds, expected):
    guest.win(DAY, clock, seconds)
    assert earned(guest) == {"first-win", "first-daily"} | expected


def test_a_daily_is_not_clean_after_an_undo_nor_won_after_it_has_closed(guest, clock):
    game, late = guest.start(DAY), (other := Visitor()).start(DAY)
    clock.shift(timedelta(minutes=1))
    play(game, "draw", "undo", *QUICK_LINE)
    clock.shift(timedelta(days=1))
    play(late, *QUICK_LINE)
    assert (earned(guest), earned(other)) == ({"first-win", "first-daily"}, {"first-win"})


@pytest.mark.parametrize(
    ("trophy", "first", "count"),
    [("week", "2026-05-29", 7), ("month", "2026-04-15", 30), ("month", "2026-02-01", 28)],
)
def test_a_streak_needs_its_last_day_in_time(guest, trophy, first, count):
    player, first = player_of(guest), date.fromisoformat(first)
    store_daily_wins(player, first, count - 1)
    store_daily_wins(player, first - days.ONE_DAY, 1, late=timedelta(days=2))
    store_daily_wins(player, first + (count + 2) * days.ONE_DAY, 1)  # Too late for two days off.
    assert trophy not in earned(guest)
    store_daily_wins(player, first + (count - 1) * days.ONE_DAY, 1)
    assert trophy in earned(guest)


@pytest.mark.parametrize(
    ("trophy", "others", "step", "stars"),
    [
        ("first-step", {}, 1, 1),
        ("chapter", dict.fromkeys(range(15, 40), 1), 40, 1),
        ("perfect-chapter", dict.fromkeys(CHAPTERS[0].steps[1:], 3), 1, 3),
        ("hundred-stars", dict.fromkeys(range(1, 50), 2), 50, 2),
        ("last-step", {LAST_STEP - 1: 3}, LAST_STEP, 1),
    ],
)
def test_the_journeys_trophies_need_their_last_star(guest, trophy, others, step, stars):
    results = (player := player_of(guest)).step_results
    results.bulk_create(
        StepResult(player=player, step=number, stars=count)
        for number, count in (others | {step: stars - 1}).items()
    )
    assert trophy not in earned(guest)
    results.filter(step=step).update(stars=stars)
    assert trophy in earned(guest)


@pytest.mark.postgres
def test_a_person_is_beaten_by_clearing_the_pyramid_first_once_the_race_is_settled(party):
    anns, bos, cys = party.race()
    party.wait(10)
    play(anns, *QUICK_LINE)
    play(bos, *QUICK_LINE[:5], "give-up")
    assert "beat-person" not in earned(party.ann)
    play(cys, "give-up")
    assert ["beat-person" in earned(each) for each in party.all] == [True, False, False]


@pytest.mark.slow
def test_a_beaten_rival_who_deletes_their_data_still_counts_and_the_last_has_beaten_nobody(party):
    for game in (games := party.race()):
        party.wait(10)
        play(game, *QUICK_LINE)
    lifecycle.delete(games[1].player)
    assert "beat-person" not in earned(party.cy)
    lifecycle.delete(games[2].player)
    assert "beat-person" in earned(party.ann)


@pytest.mark.parametrize(
    ("number", "later_ms", "expected"),
    [(8, 1, set()), (7, -1, {"beat-computer"}), (8, -1, {"beat-computer", "beat-thot"})],
)
@pytest.mark.usefixtures("levels_dealt")
def test_a_computer_is_beaten_by_a_better_time(guest, clock, number, later_ms, expected):
    press(guest, room := make_room(guest), f"add-{number}")
    press(guest, room, "start")
    clock.shift(rounds.LEAD + timedelta(milliseconds=ComputerRacer.objects.get().ms + later_ms))
    play(own_game(guest, room), *QUICK_LINE)
    assert earned(guest) == {"first-win"} | expected


@pytest.mark.slow
def test_a_tournament_rewards_staying_to_its_end_and_its_top_three(office):
    players = [*office.all, office.enter("Di"), office.enter("Ea")]
    office.round(*players)
    assert not earned(office.ann) & {"tournament", "podium"}
    office.start()
    play(office.game(players[-1]), "give-up")
    office.win(*players[:-1])
    assert office.tournament.finished_at
    assert [earned(each) & {"tournament", "podium"} for each in players[2:]] == [
        {"tournament", "podium"},
        {"tournament"},
        set(),
    ]


@pytest.mark.slow
def test_the_last_of_three_is_not_on_the_podium(office):
    office.arrange(round_count=1)
    office.round(*office.all)
    assert ["podium" in earned(each) for each in office.all] == [True, True, False]


def test_a_club_is_good_company_once_it_has_two_members(guest):
    _, invitation = guest.make_club()
    assert earned(guest) == set()
    Visitor().join_club(invitation, "Bo")
    assert earned(guest) == {"good-company"}


@pytest.mark.parametrize("how", ["leave", "delete", "erase"])
def test_good_company_outlasts_the_club_though_nobody_had_looked(guest, how):
    club, invitation = guest.make_club()
    other = Visitor().join_club(invitation, "Bo")
    if how == "erase":
        lifecycle.delete(player_of(guest))
    else:
        guest.post(f"{club}{how}/")
    assert Member.objects.count() < 2
    assert (bool(earned(guest)), earned(other)) == (how != "erase", {"good-company"})


def close_the_week(clock):
    clock.move_to(copenhagen("2026-06-15 02:00"))
    assert timezone.localdate().weekday() == 0


@pytest.mark.slow
def test_a_clubs_champion_has_won_a_closed_week_and_stays_so_when_the_club_goes(guest, clock):
    club, invitation = guest.make_club()
    other = Visitor().join_club(invitation, "Bo")
    (loner := Visitor()).make_club()
    for visitor, seconds in ((guest, 61), (other, 60), (loner, 30)):
        visitor.win(DAY, clock, seconds)
    assert "club-champion" not in earned(other)
    close_the_week(clock)
    do_jobs("club-placings")
    assert "club-champion" not in earned(guest) | earned(loner)
    guest.post(f"{club}delete/")
    assert ["club-champion" in earned(each) for each in (guest, other)] == [False, True]


@pytest.mark.slow
def test_nobody_is_champion_before_every_members_week_is_stored(guest, clock):
    club, invitation = guest.make_club()
    guest.win(DAY, clock, 30)
    leavers = [Visitor(), Visitor()]
    for number, leaver in enumerate(leavers):
        leaver.join_club(invitation, f"Bo {number}")
        leaver.win(DAY, clock, 60 + number)
    close_the_week(clock)
    for leaver in leavers:
        leaver.post(f"{club}leave/")
    assert "club-champion" not in earned(leavers[0])
    do_jobs("club-placings")
    assert ["club-champion" in earned(each) for each in (guest, leavers[0])] == [True, False]
