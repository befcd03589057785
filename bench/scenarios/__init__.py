"""The scenarios of `python -m bench`, and the setups that they run on."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bench.harness.figures import Figure
from bench.harness.runner import run
from bench.harness.servers import Stack
from bench.scenarios import comparisons

SCENARIOS: dict[str, Callable[[Stack], list[Figure]]] = {
    "daily": comparisons.dailies,
    "cpu": partial(run, "moves:cpu_per_move"),
    "crowd": partial(run, "crowds:busy_day"),
    "memory": partial(run, "memory:per_socket"),
    "growth": partial(run, "pages:leaderboard_growth"),
    "lag": partial(run, "lag:same_time_on_any_line"),
    "servers": comparisons.servers,
    "new-daily": partial(run, "daily:of_newcomers"),
    "half-crowd": partial(run, "crowds:half_as_busy_day"),
    "mid-crowd": partial(run, "crowds:fairly_busy_day"),
    "analysis": partial(run, "analysis:one_at_a_time"),
    "midnight": partial(run, "midnight:all_press_start"),
    "arrival": partial(run, "midnight:all_arrive"),
    "far-database": comparisons.far_database,
    "tournament": partial(run, "tournaments:full_field"),
    "long-game": partial(run, "moves:long_game"),
    "long-review": partial(run, "memory:after_long_reviews"),
    "turnover": partial(run, "memory:after_many_games"),
    "reviews": partial(run, "coach:many_reviews"),
    "skill": partial(run, "coach:skill_order"),
    "deletion": partial(run, "deletion:beside_play"),
    "million": partial(run, "pages:with_a_million_results"),
    "restore": partial(run, "restore:during_play"),
}
HEADLINES = list(SCENARIOS)[:7]
# These ask only what any commit can answer.
COMPARABLE = ["daily", "arrival", "half-crowd", "mid-crowd", "crowd", "analysis"]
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
