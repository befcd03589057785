from datetime import date, timedelta

from game.computers import Times
from profiles.time_chart import laid_out

TODAY = date(2026, 6, 10)
TIMES = Times(*(1000 * seconds for seconds in (240, 200, 160, 120, 100, 80, 70, 60)))


def test_one_win_has_a_week_and_a_scale_that_holds_every_computer():
    chart = laid_out({TODAY: (120_000, TIMES)}, 4, TODAY)
    assert chart.times == [(60_000, "100.0%"), (120_000, "50.0%"), (240_000, "0.0%")]
    assert [(day.day, x) for day, x in chart.dates] == [(4, "7.1%"), (7, "50.0%"), (10, "92.9%")]
    (column,) = chart.columns
    assert column[3:] == (False, "92.9%", "50.0%", "50.0%", "0.0%", "100.0%")


def test_a_very_slow_win_stays_off_the_scale_and_a_very_fast_one_widens_it():
    wins = {TODAY - timedelta(days=back): (100_000, TIMES) for back in range(42)}
    wins |= {TODAY: (9_000_000, TIMES), TODAY - timedelta(days=1): (20_000, TIMES)}
    chart = laid_out(wins, 1, TODAY)
    assert [ms // 1000 for ms, _y in chart.times] == [15, 30, 60, 120, 240]
    assert [each.day for each in chart.columns if each.is_off_scale] == [TODAY]
    assert (chart.weeks, chart.columns[0].x) == (6, "1.2%")
