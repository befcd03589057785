import pytest

from game.engine.moves import IllegalMove, Refusal, parse_action
from game.engine.scoring import LONGEST_THINK_MS, Score
from game.engine.state import GameState
from game.engine.view import View
from tests.support.deals import drawn

TABLE = drawn("KS  6H 7C", stock="2C 3C")


def after(*steps, ranked_from=None, table=TABLE):
    """A step is an action, or an action and its time."""
    state = GameState.begin(table, ranked_from=ranked_from)
    for step in steps:
        action, at = (step, 0) if isinstance(step, str) else step
        state = state.after(parse_action(action), at)
    return state


def refusal(*steps, **options):
    with pytest.raises(IllegalMove) as refused:
        after(*steps, **options)
    return refused.value.refusal


def test_undo_redo_and_restart_each_count_one_and_the_count_never_falls():
    assert after("draw", "undo", "redo", "restart").score(0) == Score(0, 4, hints=0, undos=2)


def test_restarting_an_untouched_board_earns_no_undo_mark():
    assert after("restart").score(0) == Score(0, 1, hints=0, undos=0)


def test_a_restart_can_be_undone():
    assert after("p1+p2", "restart").position == TABLE
    assert after("p1+p2", "restart", "undo").position == after("p1+p2").position


def test_a_new_move_ends_redo():
    assert refusal("draw", "undo", "p1+p2", "redo") is Refusal.NOTHING_TO_REDO
    assert refusal("undo") is Refusal.NOTHING_TO_UNDO


def test_a_hint_costs_twenty_seconds_and_a_move_once_per_position():
    assert after("hint:p1+p2").score(0) == Score(20_000, 1, 1, 0)
    round_the_stock = ("draw", "draw", "recycle")
    assert after("hint:p1+p2", *round_the_stock, "hint:p1+p2").score(0) == Score(20_000, 4, 1, 0)


def test_how_far_the_stock_is_drawn_is_part_of_the_position():
    assert after("hint:p1+p2", "draw", "hint:p1+p2").score(0) == Score(40_000, 3, 2, 0)


def test_any_move_clears_the_hint():
    assert after("hint:p1+p2").hint
    assert after("hint:p1+p2", "draw").hint is None


def test_a_rewind_counts_one_however_far_it_goes():
    state = after("draw", "draw", "recycle", "draw", "lost:4", "rewind")
    assert (state.position, state.moves) == (TABLE, 6)


def test_only_a_hint_unlocks_the_rewind():
    assert refusal("draw", "rewind") is Refusal.NOTHING_TO_REWIND


def test_a_ranked_clock_runs_from_the_start_to_the_winning_move():
    hours = 5 * 3_600_000
    state = after(("p1+p2", 3000), ("p0", 1000 + hours), ranked_from=1000)
    assert state.score(now=10 * hours).ms == hours


def test_a_ranked_game_cannot_be_paused():
    assert refusal("pause", ranked_from=0) is Refusal.CLOCK_NEVER_STOPS


def test_an_unranked_clock_starts_with_the_first_move_and_can_be_paused():
    assert after().score(9000).ms == 0
    assert after(("draw", 1000), ("pause", 3000), ("resume", 60_000)).score(61_000).ms == 3000


def test_a_paused_game_shows_no_card_and_takes_no_move():
    assert "Card(" not in repr(View.of(after("p1+p2", "draw", "draw", "pause"), 0))
    assert refusal("pause", "draw") is Refusal.PAUSED


def test_a_long_absence_from_an_unranked_game_is_not_counted():
    back = 5001 + LONGEST_THINK_MS
    assert after(("draw", 0), ("draw", 5000), ("undo", back)).score(back + 1000).ms == 6000


def test_after_a_long_absence_the_clock_stands_at_the_time_played():
    state = after(("draw", 0), ("draw", 5000))
    assert View.of(state, 29 * 60_000).clock_runs
    view = View.of(state, 31 * 60_000)
    assert (view.clock_runs, view.score.ms) == (False, 5000)
    assert View.of(after("draw", ranked_from=0), 31 * 60_000).clock_runs


def test_a_paused_game_can_be_given_up_and_the_pause_is_not_counted():
    view = View.of(after(("draw", 0), ("pause", 5000), ("give-up", 9000)), 9000)
    assert (view.status, view.score.ms) == ("given-up", 5000)


def test_a_server_clock_that_steps_back_adds_no_time():
    assert after(("draw", 5000), ("draw", 2000), ranked_from=0).score(6000).ms == 6000


@pytest.mark.parametrize(
    ("score", "is_possible"),
    [
        (Score(9_999, 50, 0, 0), False),
        (Score(10_000, 50, 0, 0), True),
        (Score(29_999, 51, 1, 0), False),
        (Score(30_000, 51, 1, 0), True),
    ],
)
def test_the_speed_limit_is_200_ms_a_move_before_penalties(score, is_possible):
    assert score.is_humanly_possible is is_possible


def test_stuck_is_told_only_once_the_whole_stock_has_been_seen():
    table = drawn("5H", stock="2C 3C")
    assert not after("draw", table=table).is_known_stuck
    assert after("draw", "draw", table=table).is_known_stuck
    assert after("draw", "draw", "restart", table=table).is_known_stuck


def test_a_partner_deep_in_the_waste_means_not_stuck():
    assert not after("draw", "draw", table=drawn("5H", stock="8C 3C")).is_known_stuck
