"""Grades a game's choices by what the player knew, and tells skill from luck."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice, pairwise
from math import prod
from typing import NamedTuple, TypeAlias

from game.engine import story
from game.engine.moves import WASTE, Action, Move, Removal, Turn
from game.engine.position import Position
from game.engine.pyramid import open_places
from game.engine.state import GameState
from game.solver.knowledge import Knowledge
from game.solver.odds import LEAVE, Odds, odds_of
from game.solver.verdict import Solver

MARGIN = 0.05  # A choice this near the best is as good, however sure the difference is.
MOST_CHOICES = 400  # An ordinary game has 20.

# A removal, by its places in the pyramid. One alone is a king, or goes with a spare card.
Places: TypeAlias = tuple[int, ...]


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
    """A chance is of keeping the game winnable, given that it was."""

    step: int
    grade: Grade
    chance: float | None  # None if no sampled arrangement could be won.
    # For a mistake the better removal, and for a good choice the worst one that was on offer.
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
            surprises[same_again] = can_win - (_chance_of(choice) or 0)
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
    odds, chance = odds_of(choice.knowledge), _chance_of(choice)
    if chance is None:
        return Mark(choice.step, Grade.BAD_LUCK, None) if is_fatal else None
    own = odds.wins[LEAVE if isinstance(choice.move, Turn) else choice.move]
    offered = {places_of(move): won for move, won in odds.wins.items() if isinstance(move, Removal)}
    offered.pop((), None)  # A king on the waste.
    options = offered | {(place,): won for place, won in odds.later.items()}
    better = [
        places
        for places, won in options.items()
        if _is_clearly_better(odds, won, own) and places not in choice.ruled_out
    ]
    if better:
        best = _most_telling(better, options, odds, choice)
        other_chance = _chance(odds, options[best])
        kept = chance / other_chance
        # Overlooking a pair on the table is worse than failing to wait for one, so it counts twice.
        if in_sight := [_chance(odds, offered[places]) for places in better if places in offered]:
            kept *= chance / max(in_sight)
        return Mark(choice.step, Grade.MISTAKE, chance, best, other_chance, kept)
    if is_fatal:
        return Mark(choice.step, Grade.BAD_LUCK, chance)
    if traps := [places for places, won in offered.items() if _is_clearly_better(odds, own, won)]:
        worst = min(traps, key=lambda places: offered[places].bit_count())
        return Mark(choice.step, Grade.GOOD, chance, worst, _chance(odds, offered[worst]))
    is_risk = isinstance(choice.move, Removal) and chance <= 1 - MARGIN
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


def _most_telling(
    better: list[Places], options: dict[Places, int], odds: Odds, choice: Choice
) -> Places:
    """Of those that are about the best, one with the same values teaches most."""
    pyramid = choice.knowledge.pyramid
    best = max((options[places] for places in better), key=int.bit_count)
    values = {pyramid[place] for place in places_of(choice.move)}
    return max(
        (places for places in better if not _is_clearly_better(odds, best, options[places])),
        key=lambda places: (any(pyramid[p] in values for p in places), options[places].bit_count()),
    )


def _is_clearly_better(odds: Odds, first: int, second: int) -> bool:
    lead = first.bit_count() - second.bit_count()
    return lead >= MARGIN * odds.winnable.bit_count() and odds.surely_beats(first, second)


def _chance_of(choice: Choice) -> float | None:
    odds = odds_of(choice.knowledge)
    return odds.chance(choice.move) / odds.share(odds.winnable) if odds.winnable else None


def _chance(odds: Odds, won: int) -> float:
    return won.bit_count() / odds.winnable.bit_count()
