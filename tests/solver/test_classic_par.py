import json
from dataclasses import replace
from pathlib import Path

import pytest

from game.engine.deal import Deal
from game.engine.position import Position
from game.engine.rules import CLASSIC
from game.solver import solution
from game.solver.par import TooHard, shortest_line
from tests.support.deals import QUICK, QUICK_LINE, drawn, played
from tests.support.endgames import endgame, naive_par
from tests.solver.test_par import par, written

_FILE = Path(__file__).parent.parent / "data" / "classic-deals.jsonl"
KNOWN = [json.loads(line) for line in _FILE.read_text().splitlines()]


def classic(deal):
    return Position.dealt(Deal.parse(deal), CLASSIC)


def ending(pyramid, stock="", waste="", recycles=2):
    return replace(drawn(pyramid, stock, waste), rules=CLASSIC, recycles_left=recycles)


def test_par_is_right_on_a_sample_of_known_deals():
    assert [par(classic(each["deal"])) for each in KNOWN[:5]] == [31, None, 39, 40, 43]


@pytest.mark.slow
@pytest.mark.parametrize("part", range(4))
def test_par_is_right_on_every_known_deal(part):
    known = KNOWN[part::4]
    assert [par(classic(each["deal"])) for each in known] == [each["par"] for each in known]


@pytest.mark.parametrize(
    "seeds", [range(150), pytest.param(range(150, 2000), marks=pytest.mark.slow)], ids=str
)
def test_par_on_endgames_matches_the_naive_rules(seeds):
    expected = {seed: naive_par(endgame(seed)) for seed in seeds}
    assert {seed: par(endgame(seed)) for seed in seeds} == expected
    assert len(set(expected.values())) > 10


def test_the_rest_of_a_shortest_line_is_shortest_too():
    start = classic(KNOWN[3]["deal"])
    line = [str(move) for move in shortest_line(start)]
    for done in range(12, len(line) + 1, 4):
        assert par(played(start, line[:done])) == len(line) - done


@pytest.mark.parametrize(
    ("position", "line"),
    [
        (ending("6H", stock="7C"), "s+p0"),
        (ending("6H", stock="KS 7C"), "s s+p0"),
        (ending("6H", waste="2D 3D 7C KS"), "w w+p0"),
        (ending("6H", waste="7C KS KH"), "recycle s+p0"),
        (ending("6H", waste="7C KS KH", recycles=0), "w w w+p0"),
        (ending("6H", stock="2C JC 9C", waste="7C 4D", recycles=0), "draw s+w s+w w+p0"),
    ],
)
def test_the_shortest_way_to_a_spare_card(position, line):
    assert written(position) == line


def test_a_pyramid_that_pairs_off_never_touches_the_stock():
    assert par(classic(QUICK)) == len(QUICK_LINE)


def test_a_search_that_outgrows_its_room_gives_up():
    with pytest.raises(TooHard):
        shortest_line(classic(KNOWN[0]["deal"]), max_states=100)


def test_a_deal_whose_par_is_too_hard_still_gets_a_win(monkeypatch):
    monkeypatch.setattr(solution, "shortest_line", lambda start: shortest_line(start, max_states=9))
    line, is_shortest = solution.best_line(Deal.parse(KNOWN[0]["deal"]), CLASSIC)
    assert played(classic(KNOWN[0]["deal"]), map(str, line)).is_won
    assert not is_shortest
