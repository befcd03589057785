"""Grades a game's choices by what the player knew, and tells skill from luck."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice, pairwise
from math import prod
from typing import NamedTuple

from game.engine import story
from game.engine.cards import PAIR_TOTAL
from game.engine.moves import WASTE, Action, Move, Removal, Turn
from game.engine.position import Position
from game.engine.pyramid import open_places
from game.engine.state import GameState
from game.solver.chances import MARGIN, WAIT, Chances, exact_chances, sampled_chances
from game.solver.knowledge import UNSEEN, Knowledge, Places
from game.solver.odds import stakes
from game.solver.verdict import Solver

VERSION = 2  # Raise it when grades change, and stored games are graded again as they are opened.
MOST_CHOICES = 400  # An ordinary game has 20.
# The odds give luck, and spare the playouts for a pair that loses the game less often than this.
ODDS_SAMPLES, LEAST_RISK = 200, 0.02


class Grade(StrEnum):
    GOOD = "good"
    MISTAKE = "mistake"
    BAD_LUCK = "bad-luck"


class Choice(NamedTuple):
    """All that a grade depends on, except whether the game survived it."""

    step: int
    knowledge: Knowledge
    move: Move
    ruled_out: frozenset[Places]  # The player may have learnt that these lose, whatever the odds.


class Mark(NamedTuple):
    """A chance is of winning the game, for a player who goes on without seeing a hidden card."""

    step: int
    grade: Grade
    chance: float
    # For a mistake the better removal or WAIT, and for a good choice the worst that was on offer.
    other: Places = ()
    other_chance: float | None = None
    kept: float = 1  # Skill is the product of these.
    other_loses: bool = False  # With the cards as they really lay, the better one loses too.


class Report(NamedTuple):
    """Both figures run from 0 to 100, and are None for a game without a real choice."""

    skill: int | None
    luck: int | None
    marks: list[Mark]


def assess(start: GameState, log: Iterable[tuple[Action, int]]) -> Report:
    steps, solver = story.steps(start, log), Solver(start.position.pyramid)
    marks, kept, surprises = [], {}, {}
    for choice in islice(choices(steps, solver), MOST_CHOICES):
        before, after = steps[choice.step].state, steps[choice.step + 1].state
        could_win, can_win = solver.can_win(before.position), solver.can_win(after.position)
        if can_win and before.position in after.hinted:
            continue  # A hint knows every card, and may rightly go against the odds.
        same_again = choice.knowledge, choice.move  # After an undo. It counts once.
        if could_win and isinstance(choice.move, Removal):
            surprises[same_again] = can_win - _survival(choice.knowledge, choice.move)
        if found := mark(choice, is_fatal=could_win and not can_win):
            if could_win and found.grade is Grade.MISTAKE:
                better = _after(before.position, found.other)
                found = found._replace(other_loses=not solver.can_win(better))
            marks.append(found)
            kept[same_again] = found.kept
    if not marks:
        return Report(None, None, [])
    luck = min(100, max(0, 50 + 50 * sum(surprises.values())))
    return Report(round(100 * prod(kept.values())), round(luck), marks)


def choices(steps: Sequence[story.Step], solver: Solver) -> Iterator[Choice]:
    """Each pair that was taken, and each the first time that it was left alone."""
    tried: defaultdict[int, frozenset[Places]] = defaultdict(frozenset)
    left_alone: set[tuple[int, Removal]] = set()
    for index, (step, _) in enumerate(pairwise(steps)):
        move, position = step.next_action, step.state.position
        if isinstance(move, Removal) and len(move.slots) == 2:
            ruled_out = _ruled_out(step.state, tried[position.left], solver)
            yield Choice(index, Knowledge.of(step.state), move, ruled_out)
            tried[position.left] |= {places_of(move)}
        elif isinstance(move, Turn) and (offered := _pairs_in(position) - left_alone):
            yield Choice(index, Knowledge.of(step.state), move, frozenset())
            left_alone |= offered


def mark(choice: Choice, *, is_fatal: bool) -> Mark | None:
    """None where there was nothing to get wrong."""
    knowledge, own = choice.knowledge, places_of(choice.move)
    offered = [places for places in knowledge.removals if _is_on_offer(knowledge, places)]
    if all(map(knowledge.is_harmless, offered)):
        return None
    whatever_shows = knowledge._replace(waste_top=UNSEEN)
    chances, doubtful = exact_chances(whatever_shows), offered
    if chances is None:
        doubtful = [places for places in offered if _risk(knowledge, places) >= LEAST_RISK]
        if not (doubtful or is_fatal):
            return None
        chances = sampled_chances(whatever_shows, tuple(offered), tuple(doubtful))
    if own in doubtful and (better := _better_moves(choice, chances)):
        return _mistake(choice, chances, better, offered)
    chance = chances.of[own]
    if is_fatal:
        return Mark(choice.step, Grade.BAD_LUCK, chance)
    if traps := [places for places in doubtful if chances.is_clearly_better(own, places)]:
        worst = min(traps, key=chances.of.__getitem__)
        return Mark(choice.step, Grade.GOOD, chance, worst, chances.of[worst])
    is_risk = isinstance(choice.move, Removal) and _survival(knowledge, choice.move) <= 1 - MARGIN
    return Mark(choice.step, Grade.GOOD, chance) if is_risk else None


def mark_fatal(start: GameState, log: Iterable[tuple[Action, int]], step: int) -> Mark:
    """Of the pair that lost the game at that step."""
    every = choices(story.steps(start, log), Solver(start.position.pyramid))
    found = mark(next(choice for choice in every if choice.step == step), is_fatal=True)
    assert found
    return found


def places_of(move: Move) -> Places:
    slots = move.slots if isinstance(move, Removal) else ()
    return tuple(slot for slot in slots if slot != WASTE)


def _ruled_out(state: GameState, tried: frozenset[Places], solver: Solver) -> frozenset[Places]:
    """A warning leaves no trace in the log, so in a relaxed game any pair may have been tried."""
    position = state.position
    if state.way.is_relaxed:
        tried |= {(place,) for place in open_places(position.left)}
        tried |= {places_of(move) for _, move in _pairs_in(position)}
    return frozenset(places for places in tried if not solver.can_win(_after(position, places)))


def _after(position: Position, places: Places) -> Position:
    """Turns the stock for a partner if need be. Without one there, nothing is removed."""
    for _ in range(len(position.stock + position.waste) + 2):
        for move in position.removals():
            if places_of(move) == places:
                return position.after(move)
        if position.stock or position.waste:
            position = position.after(position.next_turn)
    return position


def _pairs_in(position: Position) -> set[tuple[int, Removal]]:
    return {(position.left, move) for move in position.removals() if len(move.slots) == 2}


def _is_on_offer(knowledge: Knowledge, places: Places) -> bool:
    total = sum(knowledge.pyramid[place] for place in places)
    return PAIR_TOTAL in (total, total + knowledge.waste_top)


def _better_moves(choice: Choice, chances: Chances) -> list[Places]:
    knowledge, own = choice.knowledge, places_of(choice.move)
    better = [places for places in chances.of if chances.is_clearly_better(places, own)]
    if choice.ruled_out.intersection(better):
        # Waiting may be better only because it leads to a move that is ruled out.
        risks = [places for places in better if places and not knowledge.is_harmless(places)]
        return [places for places in risks if places not in choice.ruled_out]
    return [places for places in better if places or not knowledge.has_seen_stock]


def _mistake(choice: Choice, chances: Chances, better: list[Places], offered: list[Places]) -> Mark:
    chance, best = chances.of[places_of(choice.move)], _most_telling(better, chances, choice)
    kept = chance / chances.of[best]
    # Overlooking a pair on the table is worse than failing to wait for one, so it counts twice.
    if in_sight := [chances.of[places] for places in better if places in offered]:
        kept *= chance / max(in_sight)
    return Mark(choice.step, Grade.MISTAKE, chance, best, chances.of[best], kept)


def _most_telling(better: list[Places], chances: Chances, choice: Choice) -> Places:
    """Of those that are about the best, one with the same values teaches most."""
    pyramid, best = choice.knowledge.pyramid, max(better, key=chances.of.__getitem__)
    values = {pyramid[place] for place in places_of(choice.move)}

    def lesson(places: Places) -> tuple[bool, float, bool]:
        is_alike = any(pyramid[place] in values for place in places)
        return is_alike, round(chances.of[places], 9), places == WAIT

    return max((each for each in better if not chances.is_clearly_better(best, each)), key=lesson)


def _risk(knowledge: Knowledge, places: Places) -> float:
    """How often this removal itself loses the game."""
    if knowledge.is_harmless(places):
        return 0
    return _stakes(knowledge, places)[1]


def _survival(knowledge: Knowledge, move: Removal) -> float:
    """The chance that the game is still winnable after the move, given that it was."""
    if not (risk := _risk(knowledge, places_of(move))):
        return 1
    return 1 - risk / _stakes(knowledge, places_of(move))[0]


def _stakes(knowledge: Knowledge, places: Places) -> tuple[float, float]:
    return stakes(knowledge._replace(waste_top=UNSEEN), ODDS_SAMPLES, places)
