"""Servers that take turns under the same load, so that the machine's speed cancels out."""

from statistics import median

from bench.harness.figures import Figure
from bench.harness.runner import run
from bench.harness.servers import Stack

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

    def __init__(self, function: str, stacks: dict[str, Stack]) -> None:
        names = list(stacks)
        self._rounds: list[dict[str, dict[str, float]]] = []
        for number in range(ROUNDS):
            first = number % len(names)
            self._rounds.append(
                {
                    name: {figure.key: figure.measured for figure in run(function, stacks[name])}
                    for name in names[first:] + names[:first]
                }
            )

    def median(self, key: str, name: str) -> float:
        return median(runs[name][key] for runs in self._rounds)

    def ratio(self, key: str, name: str, base: str) -> float:
        """The median of the rounds' own ratios, whose runs are closest in time."""
        return median(runs[name][key] / runs[base][key] for runs in self._rounds)


def servers(stack: Stack) -> list[Figure]:
    stacks = {server: stack._replace(server=server) for server in ("daphne", "uvicorn")}
    turns = _Turns("crowds:briefly", stacks)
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
    turns, key = _Turns("midnight:saturated", stacks), "arrivals_per_s"
    label = f"Arrivals with the database {FAR_MS} ms away ÷ near"
    ratio = turns.ratio(key, "far", "near")
    return [
        Figure("far_vs_near_arrivals", label, "", ratio, 0.6, at_least=True),
        *(Figure(f"{name}_{key}", f"  {name}", "/s", turns.median(key, name)) for name in stacks),
    ]
