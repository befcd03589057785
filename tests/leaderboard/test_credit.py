"""What the credit for lag does to a result."""

from datetime import date, timedelta

from game.play import log
from game.review import recordings
from leaderboard.models import Attempt, Standing
from races.models import Racer
from races.play.progress import playback_of
from tests.support.deals import QUICK_LINE
from tests.support.visitors import play

TODAY = date(2026, 6, 10)


def win(guest, clock, paces_and_credits):
    session = game = guest.start(TODAY)
    for move, (pace_ms, earned_ms) in zip(QUICK_LINE, paces_and_credits, strict=True):
        clock.shift(timedelta(milliseconds=pace_ms))
        session = play(session, move, earned_ms=earned_ms)
    game.refresh_from_db()
    return game


def test_the_list_the_review_and_a_recording_agree(clock, guest):
    game = win(guest, clock, [(1250, 250)] * 16)
    assert [row.ms for row in guest.standings()] == [game.ms] == [16_000]
    playback = playback_of(Racer(game=game))
    assert recordings.recording_of(game).steps[-1].ms == playback.times[-1] == 16_000
    assert "You waited 4.0 seconds" in guest.reads(f"/play/{game.key}/review/")


def test_a_little_credit_goes_unmentioned(clock, guest):
    game = win(guest, clock, [(1000, 5)] * 16)
    assert game.credit_ms == 80
    assert "You waited" not in guest.reads(f"/play/{game.key}/review/")


def test_credit_does_not_make_an_honest_win_too_fast(clock, guest):
    game = win(guest, clock, [(450, 250)] * 8 + [(100, 0)] * 8)
    assert game.ms < 16 * 200
    assert Attempt.objects.get().standing == Standing.RANKED


def test_a_script_that_fakes_a_slow_line_gets_no_inhuman_time(clock, guest):
    game = win(guest, clock, [(300, 300)] * 16)
    assert (game.ms, {row.credit_ms for row in log.read(game, 0)}) == (16 * 200, {100})
