from functools import cache, reduce
from importlib import import_module
from random import Random
from statistics import geometric_mean

import pytest

from game import computers
from game.computers import (
    COMPUTERS,
    GOLD,
    LIMIT_MS,
    SILVER,
    Played,
    Times,
    first_state,
    ladder_times,
    nearest_to,
    play,
    play_daily,
    race,
)
from game.engine.deal import Deal
from game.engine.moves import Command
from game.solver.odds import _try_all
from tests.support.deals import QUICK, TRAP, UNWINNABLE, WINNABLE

DEALS = [Deal.parse(each["deal"]) for each in WINNABLE[:12]]
each_computer = pytest.mark.parametrize("computer", COMPUTERS.values(), ids=lambda c: c.short_name)


def deals_for(computer):
    """A third of them, each with its seed."""
    return list(enumerate(DEALS))[computer.number % 3 :: 3]


@cache
def raced(computer, seed):
    return race(DEALS[seed], computer.style, Random(seed))


def state_after(deal, log):
    return reduce(lambda state, row: state.after(*row), log, first_state(deal))


@each_computer
def test_a_game_is_legal_priced_as_anybodys_and_never_under_700_ms_a_move(computer):
    for seed, deal in deals_for(computer):
        played = raced(computer, seed)
        end = state_after(deal, played.log)
        assert end.score(played.ms)[:3] == (played.ms, played.moves, 0)
        assert end.position.left.bit_count() == played.cards_left
        assert all(at >= 700 * moves for moves, (_, at) in enumerate(played.log, start=1))


@each_computer
def test_moves_and_their_times_do_not_depend_on_unseen_cards(computer):
    chance, compared = Random(computer.number), 0
    for seed, deal in deals_for(computer):
        log = raced(computer, seed).log
        so_far = chance.randrange(len(log) - 1)
        seen = state_after(deal, log[:so_far]).seen
        unseen = [card for card in deal.cards if card not in seen]
        chance.shuffle(unseen)
        twin = Deal(tuple(card if card in seen else unseen.pop() for card in deal.cards))
        _try_all.cache_clear()
        assert race(twin, computer.style, Random(seed)).log[: so_far + 1] == log[: so_far + 1]
        compared += twin != deal
    assert compared >= 2


def test_it_goes_back_only_when_it_can_see_that_it_is_stuck_and_then_gets_through():
    deal, ways_back = Deal.parse(TRAP), set()
    games = [play(deal, SILVER.style, Random(seed)) for seed in range(20)]
    for played in games:
        state, last = first_state(deal), None
        for action, at in played.log:
            if isinstance(action, Command) and last is not Command.UNDO:
                assert state.is_known_stuck
                ways_back.add(action)
            state, last = state.after(action, at), action
    assert ways_back == {Command.UNDO, Command.RESTART}
    assert sum(not played.cards_left for played in games) >= 15


def test_a_deal_that_cannot_be_won_is_played_until_time_is_up():
    played = play(Deal.parse(UNWINNABLE[0]["deal"]), SILVER.style, Random(0))
    assert (played.ms, played.cards_left > 0) == (LIMIT_MS, True)


def test_each_is_quicker_than_the_one_below_and_rated_higher():
    def total_ms(computer):
        return sum(play(deal, computer.style, Random(0)).ms for deal in DEALS)

    assert sorted(COMPUTERS.values(), key=total_ms, reverse=True) == list(COMPUTERS.values())
    assert [nearest_to(each.rating + 40) for each in COMPUTERS.values()] == list(COMPUTERS.values())


def test_the_times_are_whole_seconds_in_order_and_the_same_every_time():
    times = ladder_times(Deal.parse(QUICK))
    assert list(times) == sorted({ms - ms % 1000 for ms in times}, reverse=True)
    assert ladder_times(Deal.parse(QUICK)) == times


def test_the_times_stay_in_order_where_the_weak_happen_to_be_quickest(monkeypatch):
    def backwards(deal, style, chance):
        return Played([], 0, 100_000 - 10 * style.move_ms)

    monkeypatch.setattr(computers, "play_daily", backwards)
    times = ladder_times(Deal.parse(QUICK))
    assert list(times) == sorted(set(times), reverse=True)


def test_each_time_is_near_what_that_computer_takes_in_other_games():
    times = ladder_times(DEALS[0])
    for number, computer in COMPUTERS.items():
        games = [play_daily(DEALS[0], computer.style, Random(1000 + seed)) for seed in range(12)]
        assert times.of(number) == pytest.approx(geometric_mean(g.ms for g in games), rel=0.2)
    assert (times.silver_ms, times.gold_ms) == (times.of(SILVER.number), times.of(GOLD.number))


def test_a_daily_is_played_beyond_a_races_limit_but_not_for_ever():
    played = play_daily(Deal.parse(UNWINNABLE[0]["deal"]), SILVER.style, Random(0))
    assert (played.ms > LIMIT_MS, played.cards_left > 0) == (True, True)


@pytest.mark.parametrize("seconds", [(180, 90), (600, 599), (30, 28), (12, 11), (600, 70)])
def test_an_upgrade_puts_six_times_in_order_around_silver_and_gold(seconds):
    silver_ms, gold_ms = (1000 * each for each in seconds)
    others = import_module("game.migrations.0010_eight_times").others_around(silver_ms, gold_ms)
    times = Times(silver_ms=silver_ms, gold_ms=gold_ms, **others)
    assert list(times) == sorted(set(times), reverse=True)
