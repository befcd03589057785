"""Servers that take turns under the same load, so that the machine's speed cancels out."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import isnan, nan
from statistics import median
from typing import NamedTuple

from bench.harness.figures import Figure
from bench.harness.releases import OLDEST, Release
from bench.harness.runner import run, template_of
from bench.harness.servers import Stack

Scenario = Callable[[Stack], list[Figure]]
ROUNDS = 3
FAR_MS = 10
_OF_EACH_SERVER = (
    ("input_cpu_us", "On {server}: CPU per input", "µs"),
    ("move_p99_ms", "  round trip p99", "ms"),
    ("move_median_ms", "  median", "ms"),
    ("inputs_per_s", "  inputs answered", "/s"),
    ("busy_mib", "  memory at the end", "MiB"),
)


class _Turns:
    """Runs each stack once a round, and another goes first each time."""

    def __init__(self, scenario: Scenario, stacks: dict[str, Stack], rounds: int = ROUNDS) -> None:
        names = list(stacks)
        self._rounds: list[dict[str, dict[str, Figure]]] = []
        for number in range(rounds):
            first = number % len(names)
            self._rounds.append(
                {
                    name: {figure.key: figure for figure in scenario(stacks[name])}
                    for name in names[first:] + names[:first]
                }
            )

    def medians(self, name: str) -> list[Figure]:
        figures = self._rounds[0][name].values()
        return [figure._replace(measured=self.median(figure.key, name)) for figure in figures]

    def median(self, key: str, name: str) -> float:
        return median(runs[name][key].measured for runs in self._rounds)

    def ratio(self, key: str, name: str, base: str) -> float:
        """The median of the rounds' own ratios, whose runs are closest in time."""
        pairs = [(runs[name][key].measured, runs[base][key].measured) for runs in self._rounds]
        return median(ours / theirs if theirs else nan for ours, theirs in pairs)


class Compared(NamedTuple):
    figure: Figure
    theirs: float
    ratio: float

    def __str__(self) -> str:
        label, unit, most = self.figure.label, self.figure.unit, self.figure.most_ratio
        ours, theirs = (float(f"{each:.3g}") for each in (self.figure.measured, self.theirs))
        ratio = "" if isnan(self.ratio) else f"{self.ratio:.2f}"
        row = f"{label:<58}{ours:>10g}{theirs:>10g} {unit:<4}{ratio:>7}"
        if most is not None:
            row += f"  ratio ≤ {most:.2f} {'ok' if self.ratio <= most else 'MISSED'}"
        if (target := self.figure.target) is not None:
            verdict = "MISSED" if self.figure.is_missed else "ok"
            row += f"  {'≥' if self.figure.at_least else '≤'} {target:g} {verdict}"
        return row.rstrip()


def repeated(scenario: Scenario, stack: Stack, rounds: int) -> list[Figure]:
    return _Turns(scenario, {"ours": stack}, rounds).medians("ours")


def against(scenario: Scenario, stack: Stack, other: Release, rounds: int) -> list[Compared]:
    turns = _Turns(scenario, {"ours": stack, "theirs": stack._replace(release=other)}, rounds)
    compared = []
    for figure in turns.medians("ours"):
        most = figure.most_ratio
        # The targets are set against one commit on SQLite. Otherwise nothing may get worse.
        if most is not None and (stack.on_postgres or not other.commit.startswith(OLDEST)):
            most = 1
        theirs, ratio = (
            turns.median(figure.key, "theirs"),
            turns.ratio(figure.key, "ours", "theirs"),
        )
        compared.append(Compared(figure._replace(most_ratio=most), theirs, ratio))
    return compared


def dailies(stack: Stack) -> list[Figure]:
    """Each has a site of its own. They mostly wait for their players, so they run side by side."""
    template_of(stack.release)
    with ThreadPoolExecutor() as threads:
        runs = threads.map(partial(run, stack=stack), ("daily:of_newcomers", "daily:of_a_mix"))
        return [figure for figures in runs for figure in figures]


def servers(stack: Stack) -> list[Figure]:
    stacks = {server: stack._replace(server=server) for server in ("daphne", "uvicorn")}
    turns = _Turns(partial(run, "crowds:briefly"), stacks)
    return [
        Figure(f"{server}_{key}", label.format(server=server), unit, turns.median(key, server))
        for server in stacks
        for key, label, unit in _OF_EACH_SERVER
    ]


def far_database(stack: Stack) -> list[Figure]:
    stacks = {
        "near": stack._replace(database_delay_s=0),  # So that both pay for the relay.
        "far": stack._replace(database_delay_s=FAR_MS / 1000),
    }
    turns, key = _Turns(partial(run, "midnight:saturated"), stacks), "arrivals_per_s"
    label = f"Arrivals with the database {FAR_MS} ms away ÷ near"
    ratio = turns.ratio(key, "far", "near")
    return [
        Figure("far_vs_near_arrivals", label, "", ratio, 0.6, at_least=True),
        *(Figure(f"{name}_{key}", f"  {name}", "/s", turns.median(key, name)) for name in stacks),
    ]
