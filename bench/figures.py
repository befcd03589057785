import math
from typing import NamedTuple


class Figure(NamedTuple):
    key: str
    label: str
    unit: str
    measured: float
    target: float | None = None
    at_least: bool = False  # The target is a lower bound.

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


def percentile(samples: list[float], percent: int) -> float:
    return sorted(samples)[math.ceil(len(samples) * percent / 100) - 1]
