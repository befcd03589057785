"""Puzzles: endgames in which one move is sure to win, and a more tempting one loses."""

from collections.abc import Iterator
from itertools import combinations
from math import factorial

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.moves import WASTE, Move, Turn, removal
from game.engine.pyramid import open_places, opened_by
from game.solver.expectimax import winning_chances
from game.solver.hints import hint_for
from game.solver.knowledge import UNSEEN, Knowledge, Places
from game.solver.odds import odds_of
from game.solver.pairings import after_removal, find_pairing
from journey.steps import Kind, Step, chapter_of
from tools.journey import endgames, plan
from tools.journey.dice import Dice
from tools.journey.goals import WITHOUT_UNDO
from tools.journey.ideas import RECIPES, Dilemma, shortages_in
from tools.journey.players import careful_win

# A wrong move must be a real risk, or nobody could be expected to see it.
BEST_WRONG_ODDS = 0.9


def make(number: int, dice: Dice) -> Step:
    recipe, index = RECIPES[chapter_of(number).idea], plan.nth_of_its_kind(number)
    cards, is_open = (*recipe.face_up, *recipe.face_down)[index], index < len(recipe.face_up)
    while True:
        end = endgames.endgame(cards, dice)
        for dilemma in _dilemmas(end) if end else ():
            is_puzzle = recipe.fits(dilemma, is_open) and _needs_no_guess(dilemma, is_open)
            if is_puzzle and (step := _step(number, dilemma, is_open, dice)):
                return step


def _dilemmas(end: Knowledge) -> Iterator[Dilemma]:
    """As the cards really lie."""
    offers, later = _choices(end)
    opened = [end.pyramid[place] for place in open_places(end.left)]
    if not offers or KING in opened:
        return
    wanted = shortages_in(end)

    def wins(places: Places) -> bool:
        return find_pairing(after_removal(wanted, sum(1 << each for each in places))) is not None

    losing = [places for places in offers if not wins(places)]
    for right in filter(wins, offers + later) if losing else ():
        for tempting in losing:
            if right in later or _opens(end, tempting) >= _opens(end, right):
                yield Dilemma(end, offers, right, tempting)


def _choices(end: Knowledge) -> tuple[list[Places], list[Places]]:
    """The removals on offer, and those that turning the stock would offer."""
    partners = {place: PAIR_TOTAL - end.pyramid[place] for place in open_places(end.left)}
    pairs: list[Places] = [
        (a, b) for a, b in combinations(partners, 2) if end.pyramid[a] == partners[b]
    ]
    now: list[Places] = [(place,) for place, value in partners.items() if value == end.waste_top]
    later = [(place,) for place, value in partners.items() if value in end.spare]
    return pairs + now, [places for places in later if places not in now]


def _opens(end: Knowledge, places: Places) -> int:
    return len(opened_by(end.left, places))


def _needs_no_guess(dilemma: Dilemma, is_open: bool) -> bool:
    shown = dilemma.end if is_open else _face_down(dilemma.end)
    # The odds take later play to see every card. This asks that no later move is a guess either.
    if winning_chances(shown, [dilemma.right]) != [1]:
        return False
    odds = odds_of(shown, samples=factorial(len(shown.missing)))
    others = (_move(places) for places in dilemma.offers if places != dilemma.right)
    return all(odds.chance(move) <= BEST_WRONG_ODDS for move in others)


def _face_down(end: Knowledge) -> Knowledge:
    opened = open_places(end.left)
    values = (value if place in opened else UNSEEN for place, value in enumerate(end.pyramid))
    return end._replace(pyramid=tuple(values))


def _move(places: Places) -> Move:
    return removal(*places) if len(places) == 2 else removal(WASTE, *places)


def _step(number: int, dilemma: Dilemma, is_open: bool, dice: Dice) -> Step | None:
    if (found := endgames.leading_to(dilemma.end, dice)) is None:
        return None
    deal, opening = str(found[0]), " ".join(map(str, found[1]))
    tempting = str(_move(dilemma.tempting))
    step = Step(number, Kind.PUZZLE, WITHOUT_UNDO, deal, "", is_open, opening, tempting)
    state = step.first_state()
    right = _move(dilemma.right) if dilemma.right in dilemma.offers else Turn.RECYCLE
    # A hint sees every card, and must not pass the right move over for a lucky one.
    if hint_for([state.position]).move != right:
        return None
    rest = careful_win(state.after(right, now=0))
    assert rest
    return step._replace(line=" ".join(map(str, [right, *rest])))
