"""Servers that take turns under the same load, so that the machine's speed cancels out."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from bench.figures import Figure
from bench.runs import manage, run
from bench.site import Stack
from tests.support.server import ROOT

RELEASE = "92224165dc908f508a3793d2309395ba6eda1091"
ROUNDS = 3
FAR_MS = 10
_PACKAGES = ("pyramide_site", "realtime", "players", "game", "leaderboard", "races")
_TITLES = {"release": f"Release {RELEASE[:7]}", "daphne": "On daphne", "uvicorn": "On uvicorn"}
_OF_EACH_SERVER = (
    ("input_cpu_us", "  {title}: CPU per input", "µs"),
    ("move_p99_ms", "    round trip p99", "ms"),
    ("move_median_ms", "    median", "ms"),
    ("inputs_per_s", "    inputs answered", "/s"),
    ("busy_mib", "    memory at the end", "MiB"),
)


class NoRelease(Exception):
    pass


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


def against_release(stack: Stack) -> list[Figure]:
    with _release() as release:
        stacks = {
            "release": stack._replace(server="daphne", checkout=release),
            "daphne": stack._replace(server="daphne"),
            "uvicorn": stack._replace(server="uvicorn"),
        }
        turns = _Turns("bench.crowds:briefly", stacks)
    daphne = turns.ratio("input_cpu_us", "daphne", "release")
    uvicorn = turns.ratio("input_cpu_us", "uvicorn", "release")
    return [
        Figure("cpu_vs_release", "CPU per input ÷ the release's, 1,000 playing", "", daphne, 1.2),
        Figure("uvicorn_cpu_vs_release", "  the same on uvicorn", "", uvicorn, 0.95),
        *(
            Figure(f"{name}_{key}", label.format(title=title), unit, turns.median(key, name))
            for name, title in _TITLES.items()
            for key, label, unit in _OF_EACH_SERVER
        ),
    ]


def far_database(stack: Stack) -> list[Figure]:
    stacks = {
        "near": stack._replace(database_delay_s=0),  # So that both pay for the relay.
        "far": stack._replace(database_delay_s=FAR_MS / 1000),
    }
    turns, key = _Turns("bench.midnight:saturated", stacks), "arrivals_per_s"
    label = f"Arrivals with the database {FAR_MS} ms away ÷ near"
    ratio = turns.ratio(key, "far", "near")
    return [
        Figure("far_vs_near_arrivals", label, "", ratio, 0.6, at_least=True),
        *(Figure(f"{name}_{key}", f"  {name}", "/s", turns.median(key, name)) for name in stacks),
    ]


@contextmanager
def _release() -> Iterator[Path]:
    archive = _archive()
    with tempfile.TemporaryDirectory(prefix="pyramidekabale-release-") as folder:
        checkout = Path(folder).resolve()
        subprocess.run(["tar", "-x"], input=archive, cwd=checkout, check=True)
        _require_own_code(checkout)
        yield checkout


def _archive() -> bytes:
    try:
        command = ["git", "archive", RELEASE]
        return subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    except FileNotFoundError:
        reason = "git is not installed"
    except subprocess.CalledProcessError as error:
        reason = error.stderr.decode().strip()
    raise NoRelease(
        f"`release` was left out, because commit {RELEASE[:7]} can't be exported ({reason}).\n"
        "It needs a git clone with that commit. In a shallow clone, run `git fetch --unshallow`, "
        f"and in another, `git fetch origin {RELEASE}`."
    )


def _require_own_code(checkout: Path) -> None:
    """An installed copy of the project must not stand in for the release."""
    script = f"for name in {_PACKAGES}: print(__import__(name).__file__)"
    settings = {"PYRAMIDE_DATA_DIR": str(checkout / "data")}
    files = manage(checkout, settings, "shell", "--no-imports", "-c", script).splitlines()
    if files != [str(checkout / name / "__init__.py") for name in _PACKAGES]:
        raise RuntimeError(
            f"The release in {checkout} imports other code than its own: {files}. "
            "Unset PYTHONSAFEPATH and PYTHONPATH."
        )
