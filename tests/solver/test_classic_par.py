import pytest

from game.engine.deal import Deal
from game.engine.rules import CLASSIC
from game.solver import solution
from game.solver.par import TooHard, shortest_line
from tests.solver.test_classic_verdict import DEALS, last_pass, start_of
from tests.solver.test_par import par, written
from tests.support.deals import QUICK, QUICK_LINE, played


def test_par_is_right_on_a_sample_of_known_deals():
    assert [par(start_of(each["deal"])) for each in DEALS[:3]] == [31, None, 39]


@pytest.mark.slow
def test_par_is_right_on_half_of_the_known_deals():
    """`bench.classic` checks them all."""
    known = DEALS[1::2]
    assert [par(start_of(each["deal"])) for each in known] == [each["par"] for each in known]


def test_the_rest_of_a_shortest_line_is_shortest_too():
    start = start_of(DEALS[3]["deal"])
    line = [str(move) for move in shortest_line(start)]
    for done in range(12, len(line) + 1, 4):
        assert par(played(start, line[:done])) == len(line) - done


@pytest.mark.parametrize(
    ("position", "line"),
    [
        (last_pass("6H", stock="7C"), "s+p0"),
        (last_pass("6H", stock="KS 7C"), "s s+p0"),
        (last_pass("6H", waste="2D 3D 7C KS"), "w w+p0"),
        (last_pass("6H", waste="7C KS KH", recycles=1), "recycle s+p0"),
        (last_pass("6H", waste="7C KS KH"), "w w w+p0"),
        (last_pass("6H", stock="2C JC 9C", waste="7C 4D"), "draw s+w s+w w+p0"),
    ],
)
def test_the_shortest_way_to_a_spare_card(position, line):
    assert written(position) == line


def test_a_pyramid_that_pairs_off_never_touches_the_stock():
    assert par(start_of(QUICK)) == len(QUICK_LINE)


def test_a_search_that_outgrows_its_room_gives_up():
    with pytest.raises(TooHard):
        shortest_line(start_of(DEALS[0]["deal"]), max_states=100)


def test_a_deal_whose_par_is_too_hard_still_gets_a_win(monkeypatch):
    monkeypatch.setattr(solution, "shortest_line", lambda start: shortest_line(start, max_states=9))
    line, is_shortest = solution.best_line(Deal.parse(DEALS[0]["deal"]), CLASSIC)
    assert played(start_of(DEALS[0]["deal"]), map(str, line)).is_won
    assert not is_shortest
