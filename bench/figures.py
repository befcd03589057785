import math
from typing import NamedTuple


class Figure(NamedTuple):
    key: str
    label: str
    unit: str
    measured: float
    target: float | None = None

    @property
    def is_missed(self) -> bool:
        return self.target is not None and self.measured > self.target

    def __str__(self) -> str:
        row = f"{self.label:<58}{float(f'{self.measured:.3g}'):>10g} {self.unit:<4}"
        if self.target is None:
            return row.rstrip()
        return f"{row}{self.target:>7g}  {'MISSED' if self.is_missed else 'ok'}"


def heading(title: str) -> str:
    return f"{title:<60}Measured{'Target':>12}"


def percentile(samples: list[float], percent: int) -> float:
    return sorted(samples)[math.ceil(len(samples) * percent / 100) - 1]
