"""What can be measured, and on what."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bench import comparisons
from bench.figures import Figure
from bench.runs import run
from bench.site import Stack

SCENARIOS: dict[str, Callable[[Stack], list[Figure]]] = {
    "cpu": partial(run, "bench.moves:cpu_per_move"),
    "crowd": partial(run, "bench.crowds:busy_day"),
    "memory": partial(run, "bench.memory:per_socket"),
    "growth": partial(run, "bench.pages:leaderboard_growth"),
    "lag": partial(run, "bench.fairness:same_time_on_any_line"),
    "servers": comparisons.servers,
    "half-crowd": partial(run, "bench.crowds:half_as_busy_day"),
    "midnight": partial(run, "bench.midnight:all_press_start"),
    "arrival": partial(run, "bench.midnight:all_arrive"),
    "far-database": comparisons.far_database,
    "tournament": partial(run, "bench.tournaments:full_field"),
    "long-game": partial(run, "bench.moves:long_game"),
    "long-review": partial(run, "bench.long_review:memory_kept"),
    "turnover": partial(run, "bench.memory:after_many_games"),
    "reviews": partial(run, "bench.coach:many_reviews"),
    "skill": partial(run, "bench.coach:skill_order"),
    "deletion": partial(run, "bench.deletion:beside_play"),
    "million": partial(run, "bench.pages:with_a_million_results"),
    "restore": partial(run, "bench.restoring:during_play"),
}
HEADLINES = list(SCENARIOS)[:6]
ONLY_ON = {"far-database": "postgres"} | dict.fromkeys(
    ("lag", "skill", "servers", "restore"), "sqlite"
)


class Setup(NamedTuple):
    title: str
    stack: Stack
    in_full: list[str]


SETUPS = {
    "sqlite": Setup("SQLite, one process", Stack(), list(SCENARIOS)),
    "postgres": Setup(
        "PostgreSQL and Redis, one process",
        Stack(on_postgres=True),
        [*HEADLINES, "midnight", "arrival", "far-database", "tournament", "deletion", "million"],
    ),
    "workers": Setup(
        "PostgreSQL and Redis, two workers",
        Stack(on_postgres=True, workers=2),
        [*HEADLINES, "midnight", "arrival", "tournament"],
    ),
}


def plan(only: list[str], on: list[str], *, full: bool) -> dict[str, list[str]]:
    """Each setup's scenarios. One that is asked for by name brings the setup that it needs."""
    setups = on or (list(SETUPS) if full else ["sqlite"])
    planned = {}
    for name in setups:
        wanted = only or (SETUPS[name].in_full if full else HEADLINES)
        planned[name] = [scenario for scenario in wanted if ONLY_ON.get(scenario, name) == name]
    for scenario, name in ONLY_ON.items():
        if scenario in only and name not in setups:
            planned[name] = [scenario]
    return {name: scenarios for name, scenarios in planned.items() if scenarios}
