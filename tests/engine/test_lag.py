from functools import reduce

import pytest

from game.engine import lag
from game.engine.moves import Command, Turn
from game.engine.state import GameState
from tests.support.deals import ORDINARY, dealt


def estimate(*samples):
    round_trip = lag.RoundTrip()
    for sample in samples:
        round_trip.add(sample)
    return round_trip.ms


def after_draws_at(*moments, ranked_from=0):
    start = GameState.begin(dealt(ORDINARY), ranked_from=ranked_from)
    return reduce(lambda state, at: state.after(Turn.DRAW, at), moments, start)


@pytest.mark.parametrize(
    ("claimed", "round_trip", "earned"),
    [(90, 150, 90), (200, 150, 150), (900, 800, 300), (10**30, 4, 4), (-5, 150, 0), (200, 0, 0)],
)
def test_a_wait_earns_the_least_of_the_claim_the_round_trip_and_300_ms(claimed, round_trip, earned):
    assert lag.earned(claimed, round_trip) == earned


def test_four_late_replies_do_not_raise_the_round_trip():
    for honest in range(1, 20):
        samples = [20] * honest + [2000] * 4
        assert estimate(*samples) == estimate(*samples[::-1]) == 20, honest


def test_the_round_trip_follows_a_line_that_really_changes():
    assert estimate(*[20] * 15, *[250] * 8) == 250
    assert estimate(*[250] * 15, *[20] * 8) == 20


def test_credit_never_takes_the_clock_back_past_the_last_move():
    assert lag.granted(300, after_draws_at(5000), 5120) == 120
    assert lag.granted(300, after_draws_at(5000), 5400) == 300


def test_credit_never_takes_a_game_below_200_ms_a_move():
    assert lag.granted(300, after_draws_at(200, 400), 700) == 100


def test_a_clock_that_stands_still_gets_no_credit():
    assert lag.granted(300, after_draws_at(ranked_from=None), 9000) == 0
    paused = after_draws_at(0, 5000, ranked_from=None).after(Command.PAUSE, 6000)
    assert lag.granted(300, paused, 9000) == 0
