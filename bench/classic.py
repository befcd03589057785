"""Checks the solver's answers and speed under the classic rules: `python -m bench.classic`."""

import argparse
import json
import math
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import islice
from random import Random
from time import process_time
from typing import Generic, NamedTuple, TypeVar

from bench.harness.figures import Figure, conclude, heading, percentile
from bench.solver import DEALS, line_fault, peak_megabytes
from game.dealing.shuffling import shuffled
from game.engine.deal import Deal
from game.engine.moves import Hint, IllegalMove, Move
from game.engine.position import Position
from game.engine.rules import CLASSIC
from game.solver.hints import hint_for
from game.solver.par import TooHard, shortest_line
from game.solver.verdict import can_win

KNOWN = DEALS.with_name("classic-deals.jsonl")
SEED = 1
_Given = TypeVar("_Given")
_Answer = TypeVar("_Answer")


class Attempt(NamedTuple, Generic[_Answer]):
    answer: _Answer | None
    seconds: float  # A search that gives up counts with the time that it took.
    is_too_hard: bool


def attempt(solve: Callable[[_Given], _Answer], given: _Given) -> Attempt[_Answer]:
    began = process_time()
    try:
        return Attempt(solve(given), process_time() - began, False)
    except TooHard:
        return Attempt(None, process_time() - began, True)


def known_fault(deal: str, par: int | None) -> str | None:
    position = Position.dealt(Deal.parse(deal), CLASSIC)
    try:
        if can_win(position) != (par is not None):
            return "the verdict is wrong"
        return line_fault(position, shortest_line(position), par)
    except TooHard:
        return "the search gave up"


def known_figures(count: int) -> list[Figure]:
    known = [json.loads(text) for text in KNOWN.read_text(encoding="utf-8").splitlines()][:count]
    wrong = 0
    for number, each in enumerate(known, start=1):
        if fault := known_fault(each["deal"], each["par"]):
            print(f"Known deal {number}: {fault}", flush=True)
            wrong += 1
    return [Figure("wrong", f"Wrong answers, on {len(known)} known deals", "", wrong, 0)]


def verdict_figures(verdicts: list[Attempt[bool]]) -> list[Figure]:
    times = [verdict.seconds * 1000 for verdict in verdicts]
    share = 100 * statistics.mean(bool(verdict.answer) for verdict in verdicts)
    error = 100 * math.sqrt(2 / 9 / len(verdicts))
    distance, unsettled = abs(share - 200 / 3) / error, sum(each.is_too_hard for each in verdicts)
    return [
        Figure("winnable_percent", f"Can be won, of {len(verdicts)} shuffled deals", "%", share),
        Figure("winnable_errors", "  standard errors from two thirds", "", distance, 3),
        Figure("verdict_median_ms", "Verdict, median", "ms", statistics.median(times), 5),
        Figure("verdict_p99_ms", "Verdict, p99", "ms", percentile(times, 99), 1000),
        Figure("verdict_worst_ms", "Verdict, worst", "ms", max(times)),
        Figure("verdict_too_hard", "Verdict, too hard", "", unsettled),
    ]


def wins(position: Position, line: list[Move] | None) -> bool:
    try:
        return reduce(Position.after, line or [], position).is_won
    except IllegalMove:
        return False


def par_figures(starts: list[Position]) -> list[Figure]:
    """Lost deals would flatter the figures, so they are left out."""
    pars = [attempt(shortest_line, start) for start in starts]
    times = [par.seconds for par in pars]
    too_hard = 100 * statistics.mean(par.is_too_hard for par in pars)
    failed = sum(
        not (par.is_too_hard or wins(start, par.answer))
        for start, par in zip(starts, pars, strict=True)
    )
    median = statistics.median(times)
    return [
        Figure("par_median_s", f"Par, median of the {len(pars)} not lost", "s", median, 1),
        Figure("par_mean_s", "Par, mean", "s", statistics.mean(times)),
        Figure("par_worst_s", "Par, worst", "s", max(times)),
        Figure("par_too_hard_percent", "Par, too hard", "%", too_hard, 1),
        Figure("par_failed", "Par, lines that don't win", "", failed, 0),
    ]


def following_hints(start: Position) -> Iterator[tuple[Position, Attempt[Hint]]]:
    """Each hint is worked out afresh, as in a game. Ends at a win, or where hints name no move."""
    backwards = [start]
    while not backwards[0].is_won:
        hint = attempt(hint_for, backwards)
        yield backwards[0], hint
        if not (hint.answer and hint.answer.move):
            return
        backwards.insert(0, backwards[0].after(hint.answer.move))


def is_late(position: Position) -> bool:
    """In the second half of the third pass."""
    return position.recycles_left == 0 and len(position.stock) <= len(position.waste)


def careless_game(start: Position, chance: Random) -> list[Position]:
    """Backwards from late in the third pass, or from a win. It misses pairs, and mostly loses."""
    backwards, alertness = [start], chance.uniform(0.2, 1)
    while not (is_late(now := backwards[0]) or now.is_won):
        removals = list(now.removals())
        sees = removals and (chance.random() < alertness or not now.can_turn)
        if not (sees or now.can_turn):
            break
        backwards.insert(0, now.after(chance.choice(removals) if sees else now.next_turn))
    return backwards


def hint_figures(starts: list[Position], chance: Random) -> list[Figure]:
    won, hints, late = 0, [], []
    for start in starts:
        followed = list(following_hints(start))
        answers = [hint.answer for _, hint in followed]
        won += wins(start, [answer.move for answer in answers if answer and answer.move])
        hints += [hint for _, hint in followed]
        late += [hint for position, hint in followed if is_late(position)]
    games = [careless_game(start, chance) for start in starts for _ in range(2)]
    astray = [attempt(hint_for, game) for game in games if is_late(game[0]) and not game[0].is_won]
    times, late_times = [each.seconds for each in hints], [each.seconds for each in late + astray]
    too_hard, count = sum(hint.is_too_hard for hint in hints + astray), len(starts)
    late_label = f"Hint late in the third pass, p99 of {len(late_times)}"
    return [
        Figure("hints_win", f"Following hints wins, of {count} deals", "", won, count, True),
        Figure("hint_p99_s", f"Hint on the way, p99 of {len(times)}", "s", percentile(times, 99)),
        Figure("late_hint_p99_s", late_label, "s", percentile(late_times, 99), 0.5),
        Figure("hint_worst_s", "Hint, worst", "s", max(times + late_times)),
        Figure("hints_too_hard", "Hints, too hard", "", too_hard),
    ]


def measure(deals: int) -> Iterator[Figure]:
    chance = Random(SEED)
    starts = [Position.dealt(shuffled(chance), CLASSIC) for _ in range(deals)]
    yield from known_figures(deals // 5)
    verdicts = {start: attempt(can_win, start) for start in starts}
    yield from verdict_figures(list(verdicts.values()))
    yield from par_figures([start for start in starts if verdicts[start].answer is not False])
    winnable = (start for start in starts if verdicts[start].answer)
    yield from hint_figures(list(islice(winnable, deals // 5)), chance)
    yield Figure("peak_mb", "Peak memory", "MB", round(peak_megabytes()), 1000)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.classic", description=__doc__)
    meaning = "shuffled deals; a fifth as many are checked against known answers, and won by hints"
    parser.add_argument("--deals", type=int, default=1000, help=meaning)
    deals = parser.parse_args().deals
    if deals < 10:
        parser.error("--deals must be at least 10")
    print(heading("The classic solver, in CPU time"), flush=True)
    figures = []
    for figure in measure(deals):
        print(figure, flush=True)
        figures.append(figure)
    return conclude(figures, deals=deals)


if __name__ == "__main__":
    sys.exit(main())
