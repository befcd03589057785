import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import permutations

import pytest

from game.engine.cards import PACK
from game.engine.moves import WASTE, Command, Removal, Turn, parse_move
from game.engine.pyramid import PLACES
from game.engine.state import GameState
from game.solver.knowledge import UNSEEN, Knowledge
from game.solver.odds import LEAVE, odds_of, stakes
from game.solver.verdict import can_win
from tests.support.deals import KNOWN, QUICK, dealt


def careless_game(deal, chance):
    state = GameState.begin(dealt(deal))
    while not state.position.is_won and not state.is_known_stuck:
        yield state
        moves = list(state.position.removals()) or [state.position.next_turn]
        state = state.after(chance.choice(moves), 0)


def unseen_in(state):
    return [
        card for card in state.position.pyramid + state.position.stock if card not in state.seen
    ]


def rearranged(position, unseen, order):
    swapped = dict(zip(unseen, order, strict=True))
    return replace(
        position,
        pyramid=tuple(swapped.get(card, card) for card in position.pyramid),
        stock=tuple(swapped.get(card, card) for card in position.stock),
    )


def every_arrangement(state):
    unseen = unseen_in(state)
    return [rearranged(state.position, unseen, order) for order in permutations(unseen)]


@cache
def endgames(most_unseen, deals):
    """The first position of each careless game with so few unseen cards, and a pair on offer."""
    chance, found = random.Random(2), []
    for known in KNOWN[:deals]:
        for state in careless_game(known["deal"], chance):
            is_small = len(PACK) - len(state.seen) <= most_unseen
            if is_small and any(len(move.slots) == 2 for move in state.position.removals()):
                found.append(state)
                break
    return found


def reachable_removals(position):
    """What each removal from the pyramid leads to, with any spare card on top of the waste."""
    found, spare = {}, position.waste + position.stock
    showing = {card.value for card in position.in_play().values()}
    for drawn in range(len(spare) + 1):
        if not drawn or spare[drawn - 1].partner_value in showing:
            turned = replace(position, waste=spare[:drawn], stock=spare[drawn:])
            for move in turned.removals():
                places = tuple(slot for slot in move.slots if slot != WASTE)
                if places and places not in found:
                    found[places] = turned.after(move)
    return found


def test_on_small_endgames_the_odds_are_a_count_over_every_arrangement():
    uncertain = 0
    for state in endgames(most_unseen=5, deals=80):
        odds, worlds = odds_of(Knowledge.of(state)), every_arrangement(state)
        assert odds.is_exact
        assert odds.share(odds.winnable) == sum(map(can_win, worlds)) / len(worlds)
        assert set(odds.wins) == {*state.position.removals(), LEAVE}
        for move in state.position.removals():
            if move.slots != (WASTE,):
                wins = sum(can_win(world.after(move)) for world in worlds)
                assert odds.chance(move) == wins / len(worlds)
                uncertain += 0 < wins < len(worlds)
    assert uncertain >= 10


def test_leaving_the_offer_is_worth_the_best_removal_that_the_stock_can_bring_up():
    better_left = 0
    for state in endgames(most_unseen=4, deals=150):
        if state.stock_seen:
            odds, worlds = odds_of(Knowledge.of(state)), every_arrangement(state)
            wins = Counter()
            for world in worlds:
                wins.update({k: int(can_win(v)) for k, v in reachable_removals(world).items()})
            assert odds.chance(Turn.RECYCLE) == max(wins.values()) / len(worlds)
            assert all(odds.share(won) == wins[p,] / len(worlds) for p, won in odds.later.items())
            better_left += odds.chance(LEAVE) > max(map(odds.chance, state.position.removals()))
    assert better_left


def test_unseen_stock_cards_are_weighed_too():
    checked = 0
    for state in endgames(most_unseen=3, deals=100):
        position = state.position
        if len(position.stock) >= 2 and state.stock_seen:
            state = state._replace(seen=state.seen - set(position.stock[-2:]))
            odds, worlds = odds_of(Knowledge.of(state)), every_arrangement(state)
            for move in position.removals():
                if move.slots != (WASTE,):
                    wins = sum(can_win(world.after(move)) for world in worlds)
                    assert odds.chance(move) == wins / len(worlds)
                    checked += 0 < wins < len(worlds)
    assert checked >= 5


def test_a_sample_comes_close_to_the_full_count():
    chances = []
    for state in endgames(most_unseen=7, deals=25):
        knowledge = Knowledge.of(state)
        if len(knowledge.hidden_places) == 7:
            sampled, counted = odds_of(knowledge), odds_of(knowledge, samples=5040)
            assert (sampled.is_exact, counted.is_exact) == (False, True)
            for move in counted.wins:
                assert sampled.chance(move) == pytest.approx(counted.chance(move), abs=0.06)
                chances.append(counted.chance(move))
    assert any(0.1 < each < 0.9 for each in chances)


def test_the_odds_are_the_same_however_the_unseen_cards_lie():
    chance = random.Random(3)
    for known in KNOWN[:2]:
        for state in list(careless_game(known["deal"], chance))[::8]:
            unseen = unseen_in(state)
            other = rearranged(state.position, unseen, chance.sample(unseen, len(unseen)))
            twin = GameState.begin(other)._replace(seen=state.seen)
            assert Knowledge.of(twin) == Knowledge.of(state)
            assert odds_of(Knowledge.of(twin)) == odds_of(Knowledge.of(state))


@pytest.mark.parametrize("back", [[Command.UNDO] * 2, [Command.RESTART]])
def test_cards_that_were_glimpsed_count_as_seen(back):
    state = GameState.begin(dealt(QUICK))
    before = Knowledge.of(state)
    for action in [parse_move("p21+p22"), Turn.DRAW, *back]:
        state = state.after(action, 0)
    after = Knowledge.of(state)
    assert state.position == dealt(QUICK)
    assert [place for place in PLACES if after.pyramid[place] != before.pyramid[place]] == [15]
    assert (before.pyramid[15], after.pyramid[15]) == (UNSEEN, 1)
    assert (before.spare, after.spare) == ((), (state.position.stock[0].value,))


def test_a_glimpse_settles_the_odds():
    settled = 0
    for state in endgames(most_unseen=5, deals=80):
        blind = odds_of(Knowledge.of(state))
        sighted = odds_of(Knowledge.of(state._replace(seen=state.seen.union(unseen_in(state)))))
        for move in state.position.removals():
            if move != Removal((WASTE,)):
                assert sighted.chance(move) == can_win(state.position.after(move))
                settled += 0 < blind.chance(move) < 1
    assert settled


def test_the_stakes_of_one_removal_are_those_in_the_odds_of_all():
    risks = set()
    for state in careless_game(KNOWN[0]["deal"], random.Random(3)):
        knowledge = Knowledge.of(state)
        for move in state.position.removals():
            if places := tuple(slot for slot in move.slots if slot != WASTE):
                odds = odds_of(knowledge, 30)
                risks.add(risk := odds.share(odds.winnable & ~odds.wins[move]))
                found = stakes(knowledge._replace(waste_top=UNSEEN), 30, places)
                assert found == (odds.share(odds.winnable), risk)
    assert len(risks) > 2
