import random
from collections import Counter

from game.engine.cards import KING
from game.engine.moves import WASTE
from game.engine.pyramid import PLACES
from game.solver.pairings import after_removal, find_pairing, shortages, survives
from game.solver.verdict import can_win
from tests.support.deals import KNOWN, dealt, drawn


def shortages_of(position):
    places_of = [0] * (KING + 1)
    for place in PLACES:
        places_of[position.pyramid[place].value] |= position.left & 1 << place
    return shortages(places_of, Counter(card.value for card in position.stock + position.waste))


def test_a_pairing_exists_for_just_the_deals_that_can_be_won():
    found = [find_pairing(shortages_of(dealt(each["deal"]))) is not None for each in KNOWN]
    assert found == [each["solvable"] for each in KNOWN]


def test_pairs_that_wait_for_each_other_lose():
    def has_pairing(picture):
        return find_pairing(shortages_of(drawn(picture))) is not None

    assert has_pairing("""
           KC
         KD  KH
       5C  KS  8C
     6C  .   .   7C
    """)
    assert not has_pairing("""
           KC
         KD  KH
       5C  KS  7C
     6C  .   .   8C
    """)


def test_the_matching_agrees_with_the_verdict_after_each_removal_of_a_careless_game():
    chance, outcomes = random.Random(1), set()
    for known in KNOWN[:40]:
        position = dealt(known["deal"])
        while not position.is_won and not position.is_stuck:
            move = chance.choice(position.legal_moves())
            wanted = shortages_of(position)
            is_removal, position = move in position.removals(), position.after(move)
            if is_removal and (pairing := find_pairing(wanted)) is not None:
                places = sum(1 << slot for slot in move.slots if slot != WASTE)
                verdict = can_win(position)
                assert (find_pairing(after_removal(wanted, places)) is not None) == verdict
                outcomes.add((survives(pairing, places), verdict))
    assert outcomes == {(True, True), (False, True), (False, False)}
