from functools import cache, reduce
from random import Random

import pytest

from game.computers import (
    COMPUTERS,
    LIMIT_MS,
    SILVER,
    first_state,
    ladder_times,
    nearest_to,
    play,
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
    for deal in (Deal.parse(QUICK), DEALS[0]):
        times = ladder_times(deal)
        assert list(times) == sorted({ms - ms % 1000 for ms in times}, reverse=True)
        assert ladder_times(deal) == times
