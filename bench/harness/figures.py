"""Measuring, and reporting figures against their targets."""

import json
import math
from collections.abc import Callable
from time import process_time
from typing import NamedTuple, TypeVar

_Given = TypeVar("_Given")
_Answer = TypeVar("_Answer")


class Figure(NamedTuple):
    key: str
    label: str
    unit: str
    measured: float
    target: float | None = None
    at_least: bool = False  # The target is a lower bound.
    most_ratio: float | None = None  # The target against `releases.OLDEST`.

    @property
    def is_missed(self) -> bool:
        if self.target is None:
            return False
        return self.measured < self.target if self.at_least else self.measured > self.target

    def __str__(self) -> str:
        row = f"{self.label:<58}{float(f'{self.measured:.3g}'):>10g} {self.unit:<4}"
        if self.target is None:
            return row.rstrip()
        target = f"{'≥ ' if self.at_least else ''}{self.target:g}"
        return f"{row}{target:>7}  {'MISSED' if self.is_missed else 'ok'}"


def heading(title: str) -> str:
    return f"{title:<60}Measured{'Target':>12}"


def conclude(figures: list[Figure], **counts: int) -> int:
    """Prints a summary in JSON. Returns the exit status, which is 1 if a target was missed."""
    passed = not any(figure.is_missed for figure in figures)
    summary = {figure.key: round(figure.measured, 3) for figure in figures}
    print(json.dumps({**counts, **summary, "passed": passed}))
    return 0 if passed else 1


def timed(solve: Callable[[_Given], _Answer], given: _Given) -> tuple[_Answer, float]:
    """Returns the answer and its CPU time."""
    began = process_time()
    return solve(given), process_time() - began


def percentile(samples: list[float], percent: int) -> float:
    return sorted(samples)[math.ceil(len(samples) * percent / 100) - 1]
