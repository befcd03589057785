"""What a deal's eight times cost, how steady they are, and whether they are the computers' own."""

from math import log, sqrt
from random import Random
from statistics import geometric_mean, mean, median

from bench.computers.sample import Sample
from bench.harness.figures import Figure
from game.computers import COMPUTERS, SILVER, ladder_times

TIMED_AGAIN = 25  # Of each level.


def figures(sample: Sample, chance: Random) -> list[Figure]:
    cpu = [seconds for _, seconds in sample.runs.values()]
    errors = _standard_errors(sample, chance)
    bias = max(abs(_bias(sample, number)) for number in COMPUTERS)
    unordered = sum(list(each) != sorted(set(each), reverse=True) for each in sample.times.values())
    return [
        Figure("cpu_median_s", "CPU for a deal's eight times, median", "s", median(cpu)),
        Figure("cpu_worst_s", "… and worst", "s", max(cpu), 1.5),
        Figure("unordered", "Deals whose times are not in order of strength", "", unordered, 0),
        Figure("silver_error", "Standard error between seeds: silver", "%", errors[SILVER.number]),
        Figure("worst_error", "… the least steady of the eight", "%", max(errors.values()), 10),
        Figure("bias", "Off a computer's own geometric mean, at most", "%", bias, 3),
    ]


def _standard_errors(sample: Sample, chance: Random) -> dict[int, float]:
    pairs = [
        (sample.times[deal], ladder_times(deal, chance.getrandbits(32)))
        for deals in sample.dailies.values()
        for deal in deals[:TIMED_AGAIN]
    ]
    return {
        number: 100 * sqrt(mean(log(a.of(number) / b.of(number)) ** 2 for a, b in pairs) / 2)
        for number in COMPUTERS
    }


def _bias(sample: Sample, number: int) -> float:
    shares = (
        times.of(number) / ms
        for deal, times in sample.times.items()
        for ms in sample.played_ms[deal, number]
    )
    return 100 * (geometric_mean(shares) - 1)
