"""Checks the solver's answers and speed on the known deals: `python -m bench.solver`."""

import json
import resource
import statistics
import sys
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from bench.harness.figures import Figure, conclude, heading, percentile, timed
from game.engine.deal import Deal
from game.engine.moves import IllegalMove, Move
from game.engine.position import Position
from game.solver.par import TooHard, shortest_line
from game.solver.verdict import can_win

DEALS = Path(__file__).parent.parent / "tests" / "data" / "deals.jsonl"


class Trial(NamedTuple):
    solvable: bool
    verdict_seconds: float
    par_seconds: float
    fault: str | None


def line_fault(position: Position, line: list[Move] | None, par: int | None) -> str | None:
    length = None if line is None else len(line)
    if length != par:
        return f"par is {par}, not {length}"
    try:
        if line is not None and not reduce(Position.after, line, position).is_won:
            return "the line does not win"
    except IllegalMove as refusal:
        return f"the line has an illegal move: {refusal}"
    return None


def try_deal(deal: str, par: int | None) -> Trial:
    position, solvable = Position.dealt(Deal.parse(deal)), par is not None
    verdict, verdict_seconds = timed(can_win, position)
    try:
        line, par_seconds = timed(shortest_line, position)
    except TooHard:
        return Trial(solvable, verdict_seconds, 0, "the search gave up")
    fault = line_fault(position, line, par) if verdict == solvable else "the verdict is wrong"
    return Trial(solvable, verdict_seconds, par_seconds, fault)


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def figures_of(trials: list[Trial]) -> list[Figure]:
    verdicts = [trial.verdict_seconds * 1000 for trial in trials]
    pars = [trial.par_seconds for trial in trials if trial.solvable]
    return [
        Figure("wrong", "Wrong answers", "", sum(bool(trial.fault) for trial in trials), 0),
        Figure("verdict_median_ms", "Verdict, median", "ms", statistics.median(verdicts)),
        Figure("verdict_p99_ms", "Verdict, p99", "ms", percentile(verdicts, 99), 20),
        Figure("verdict_worst_ms", "Verdict, worst", "ms", max(verdicts)),
        Figure("par_median_s", "Par, median", "s", statistics.median(pars), 0.4),
        Figure("par_mean_s", "Par, mean", "s", statistics.mean(pars), 0.8),
        Figure("par_worst_s", "Par, worst", "s", max(pars)),
        Figure("peak_mb", "Peak memory", "MB", round(peak_megabytes()), 1000),
    ]


def main() -> int:
    trials = []
    for number, text in enumerate(DEALS.read_text(encoding="utf-8").splitlines(), start=1):
        known = json.loads(text)
        trials.append(try_deal(known["deal"], known["par"] if known["solvable"] else None))
        if trials[-1].fault:
            print(f"Deal {number}: {trials[-1].fault}", flush=True)
    figures, winnable = figures_of(trials), sum(trial.solvable for trial in trials)
    print(f"CPU time of the verdict on {len(trials)} deals, and of par on the {winnable} winnable")
    print(heading("The solver"), *figures, sep="\n")
    return conclude(figures, deals=len(trials), winnable=winnable)


if __name__ == "__main__":
    sys.exit(main())
