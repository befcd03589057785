import os
import random
import subprocess
import sys
from collections import defaultdict
from functools import cache, reduce
from itertools import islice

import pytest

from bench.exact import exact_chances
from game.engine.moves import WASTE, Removal, Turn
from game.engine.pyramid import open_places
from game.engine.state import GameState
from game.solver import expectimax
from game.solver.blind import blind_line, choose
from game.solver.expectimax import chances_with_a_look, winning_chances
from game.solver.knowledge import UNSEEN, Knowledge
from game.solver.odds import LEAVE, odds_of
from game.solver.pairings import LOW_VALUES
from game.solver.verdict import can_win
from tests.solver.test_odds import (
    endgames,
    every_arrangement,
    reachable_removals,
    rearranged,
    unseen_in,
)
from tests.support.deals import ORDINARY, UNWINNABLE, WINNABLE, dealt, drawn, greedy_line, played
from tests.support.server import ROOT


@cache
def game_of(start):
    """The blind player's moves, and the state before each and after the last."""
    line, states = blind_line(start), [GameState.begin(start)]
    for move in line:
        states.append(states[-1].after(move, 0))
    return line, states


def next_removal(state):
    """Its places in the pyramid."""
    while (move := choose(Knowledge.of(state))) in (LEAVE, Removal((WASTE,))):
        state = state.after(state.position.next_turn if move is LEAVE else move, 0)
    return tuple(slot for slot in move.slots if slot != WASTE)


def test_it_plays_until_it_has_won_or_knows_that_it_is_stuck():
    for known in WINNABLE[:2] + UNWINNABLE[:1]:
        _, states = game_of(dealt(known["deal"]))
        is_over = [state.position.is_won or state.is_known_stuck for state in states]
        assert is_over.index(True) == len(states) - 1


def test_it_wins_deals_that_taking_every_pair_loses():
    deals = [each["deal"] for each in WINNABLE[:30]]
    traps = [deal for deal in deals if not played(dealt(deal), greedy_line(deal)).is_won][:6]
    won = (deal for deal in traps if game_of(dealt(deal))[1][-1].position.is_won)
    assert len(list(islice(won, 3))) == 3


def test_before_it_has_seen_the_stock_it_makes_only_removals_that_cannot_lose():
    chance, pairs = random.Random(4), 0
    for known in WINNABLE[:2]:
        for move, state in zip(*game_of(dealt(known["deal"])), strict=False):
            if isinstance(move, Removal) and not state.stock_seen:
                unseen, pairs = unseen_in(state), pairs + (len(move.slots) == 2)
                for _ in range(20):
                    world = rearranged(state.position, unseen, chance.sample(unseen, len(unseen)))
                    assert can_win(world.after(move)) == can_win(world)
    assert pairs


@pytest.mark.parametrize("moves_alike", [0, 20, 45])
def test_its_moves_are_the_same_until_a_card_that_differs_is_seen(moves_alike):
    chance, start = random.Random(moves_alike), dealt(ORDINARY)
    line, states = game_of(start)
    unseen = unseen_in(states[moves_alike])
    other_line, others = game_of(rearranged(start, unseen, chance.sample(unseen, len(unseen))))
    parting = next(
        index
        for index, (one, other) in enumerate(zip(states, others, strict=False))
        if one.position.in_play() != other.position.in_play()
    )
    assert parting > moves_alike
    assert line[:parting] == other_line[:parting]


def test_another_process_gives_the_same_odds_and_moves():
    script = """
from game.engine.state import GameState
from game.solver.blind import blind_line
from game.solver.knowledge import Knowledge
from game.solver.odds import odds_of
from tests.support.deals import ORDINARY, dealt
print(odds_of(Knowledge.of(GameState.begin(dealt(ORDINARY)))), blind_line(dealt(ORDINARY)))
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": "random"},
        text=True,
        timeout=60,
    )
    line, states = game_of(dealt(ORDINARY))
    assert printed == f"{odds_of(Knowledge.of(states[0]))} {line}\n"


def test_a_position_without_its_discard_is_refused():
    with pytest.raises(ValueError, match="whole pack"):
        blind_line(drawn("6C", stock="7C"))


def wins_by_choice(worlds):
    """Tries every removal in the engine, making the same one in all worlds that look alike."""
    after = defaultdict(lambda: defaultdict(list))
    for world in worlds:
        for places, position in reachable_removals(world).items():
            sight = tuple(position.pyramid[place] for place in open_places(position.left))
            after[places][sight].append(position)
    return {places: sum(map(most_wins, groups.values())) for places, groups in after.items()}


def most_wins(worlds):
    if len(worlds) == 1 or not any(map(can_win, worlds)):
        return sum(map(can_win, worlds))
    return max(wins_by_choice(worlds).values())


@cache
def solved_endgames():
    small = [state for state in endgames(most_unseen=4, deals=300) if state.stock_seen]
    worlds_of = [(state, every_arrangement(state)) for state in small]
    return [
        (state, worlds, wins_by_choice(worlds))
        for state, worlds in worlds_of
        if any(map(can_win, worlds))
        and max(map(Knowledge.of(state).worst_shortage, LOW_VALUES)) > 0
    ]


def test_the_exact_chances_match_trying_every_blind_strategy():
    below_the_odds = 0
    for state, worlds, wins in solved_endgames():
        chances = winning_chances(Knowledge.of(state), list(wins))
        assert chances == pytest.approx([each / len(worlds) for each in wins.values()])
        plain = exact_chances(state, 10_000)
        assert [plain[places] for places in wins] == pytest.approx(chances)
        outcomes = [reachable_removals(world) for world in worlds]
        for places, won in wins.items():
            below_the_odds += won < sum(can_win(each[places]) for each in outcomes)
    assert below_the_odds


def test_with_some_of_the_stock_unseen_they_match_looking_through_it_first():
    small = [state for state, worlds, _ in solved_endgames() if len(worlds) <= 6]
    checked = 0
    for state in [each for each in small if each.position.stock][:8]:
        state = state._replace(seen=state.seen - {state.position.stock[-1]})
        worlds, by_stock = every_arrangement(state), defaultdict(list)
        for world in worlds:
            by_stock[world.stock].append(world)
        wins = [wins_by_choice(alike) for alike in by_stock.values()]
        removals = Knowledge.of(state).removals
        naive = {places: sum(each[places] for each in wins) / len(worlds) for places in removals}
        naive[()] = sum(max(each.values()) for each in wins) / len(worlds)
        assert exact_chances(state, 10_000) == pytest.approx(naive)
        chances = chances_with_a_look(Knowledge.of(state), list(naive))
        assert chances == pytest.approx(list(naive.values()))
        checked += 0 < naive[()] < 1
    assert checked


def test_in_an_endgame_its_removal_is_the_best_that_a_blind_player_has():
    mattered = 0
    for state, _, wins in solved_endgames():
        assert wins[next_removal(state)] == max(wins.values())
        mattered += min(wins.values()) < max(wins.values())
    assert mattered >= 5


def test_with_too_much_hidden_for_the_exact_search_it_goes_by_the_odds():
    mattered = 0
    for known in WINNABLE[:60]:
        start = GameState.begin(dealt(known["deal"]))
        state = reduce(lambda each, _: each.after(Turn.DRAW, 0), range(24), start)
        knowledge = Knowledge.of(state)
        if winning_chances(knowledge, []) is None:
            odds = odds_of(knowledge._replace(waste_top=UNSEEN))
            chances = {(place,): odds.share(won) for place, won in odds.later.items()} | {
                move.slots: odds.chance(move) for move in odds.wins if isinstance(move, Removal)
            }
            if chances and min(chances.values()) < odds.chance(LEAVE) - 0.1:
                assert chances[next_removal(state)] > odds.chance(LEAVE) - 0.05
                mattered += 1
        if mattered == 5:
            break
    assert mattered == 5


def test_the_search_gives_up_at_its_limit(monkeypatch):
    state, _, wins = max(solved_endgames(), key=lambda each: len(set(each[2].values())))
    monkeypatch.setattr(expectimax, "MAX_STATES", 0)
    assert winning_chances(Knowledge.of(state), list(wins)) is None
