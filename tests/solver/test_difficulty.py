import random

import pytest

from game.dealing.shuffling import shuffled_to
from game.engine.deal import Deal
from game.engine.moves import removal
from game.solver.difficulty import Level, choices, win_rate
from tests.support.deals import KNOWN, QUICK, UNWINNABLE, dealt


def replay(deal, game):
    """Yields each position of a simulated game, as the engine plays it."""
    position = dealt(deal)
    yield position
    for slots in game:
        if not slots and not position.stock:
            position = position.after(position.next_turn)
        position = position.after(removal(*slots) if slots else position.next_turn)
        yield position


def simulate(deal, seed):
    return list(choices(Deal.parse(deal), random.Random(seed)))


def test_the_simulated_player_moves_legally_and_stops_only_when_won_or_stuck():
    endings = [list(replay(each["deal"], simulate(each["deal"], 1)))[-1] for each in KNOWN]
    assert all(position.is_won or position.is_stuck for position in endings)
    wins = [win_rate(Deal.parse(each["deal"]), random.Random(1), 1) for each in KNOWN]
    assert wins == [position.is_won for position in endings]
    assert 50 < sum(wins) < 200


def test_it_makes_the_same_choices_on_deals_that_differ_only_in_cards_it_has_not_seen():
    for seed in range(40):
        deal, chance = KNOWN[seed]["deal"], random.Random(seed)
        game = simulate(deal, seed)
        known_for = chance.randrange(min(len(game), 30))
        positions = list(replay(deal, game[:known_for]))
        seen = {str(card) for position in positions for card in position.in_play().values()}
        unseen = [card for card in deal.split() if card not in seen]
        moved = dict(zip(unseen, chance.sample(unseen, len(unseen)), strict=True))
        twin = " ".join(moved.get(card, card) for card in deal.split())
        assert twin != deal
        # The next choice is made on the same knowledge too.
        assert simulate(twin, seed)[: known_for + 1] == game[: known_for + 1]


def test_the_rate_runs_from_hopeless_to_certain():
    assert win_rate(Deal.parse(UNWINNABLE[0]["deal"]), random.Random(1), 50) == 0
    assert win_rate(Deal.parse(QUICK), random.Random(1), 50) == 1


@pytest.mark.parametrize("level", Level)
def test_a_deal_of_each_level_holds_its_rate_on_fresh_games(level):
    chance, (least, most) = random.Random(5), level.win_rates
    for _ in range(2):
        rate = win_rate(shuffled_to(level, chance), chance, 1000)
        assert max(least - 0.08, 0.25) < rate < most + 0.08
