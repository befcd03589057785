"""Stores a site's past: `python past.py`, given a `Wanted` in JSON, prints a `Stored`.

Another commit's Python runs this too, in its own checkout. So it uses only that commit's seeding,
and names that every commit from `releases.OLDEST` on has.
"""

import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, TypedDict

import django
from django.apps import apps
from django.db.models import F

HISTORY_DAYS = 60
CLUB_SIZE = 6  # Half have played today, and the others are about to.


class Wanted(TypedDict, total=False):
    results: int  # Of today, by other players.
    watchers: int  # Whose results are slower than any to come.
    regulars: int  # With a history and a club, and no attempt today.
    under_way: list[list[str]]  # The moves so far of today's attempts.
    haste: float  # Divides all the day's times, so that quick players get ordinary results.


class Stored(TypedDict):
    """The guests' cookies, and the sockets of the attempts under way."""

    watchers: list[str]
    regulars: list[str]
    under_way: list[tuple[str, str]]


def store(wanted: Wanted) -> Stored:
    is_older = Path("bench/history.py").exists()
    seeding = import_module("bench.history" if is_older else "bench.harness.seeding")
    days = import_module("leaderboard.dailies.days")
    today, lines = days.today(), wanted.get("under_way", [])

    def guests(count: int) -> list[Any]:
        return list(seeding.guests(count)) if count else []

    others, watchers = guests(wanted.get("results", 0)), guests(wanted.get("watchers", 0))
    regulars, playing = guests(wanted.get("regulars", 0)), guests(len(lines))
    mates = guests(len(regulars))
    seeding.deal_daily(today)
    if others or mates:
        seeding.results(today, others + mates)
    if watchers:
        seeding.results(today, watchers, slower_by_ms=3_600_000)
    for ago in range(1, HISTORY_DAYS + 1) if regulars else ():
        seeding.results(today - ago * days.ONE_DAY, regulars + mates)
    apps.get_model("leaderboard.Attempt").objects.update(is_confirmed=True)
    _hasten(wanted.get("haste", 1))
    if hasattr(seeding, "enter_leagues"):
        seeding.enter_leagues(others + regulars + mates)
    seeding.derive()
    _form_clubs([each.player_id for pair in zip(regulars, mates, strict=True) for each in pair])
    games = [(each, seeding.DAILY_DEAL, line) for each, line in zip(playing, lines, strict=True)]
    paths = seeding.unfinished_games(games, today) if games else []
    return {
        "watchers": [each.token for each in watchers],
        "regulars": [each.token for each in regulars],
        "under_way": [(each.token, path) for each, path in zip(playing, paths, strict=True)],
    }


def _hasten(haste: float) -> None:
    for name in ("game.DealTimes", "game.Game", "leaderboard.Attempt"):
        model: Any = apps.get_model(name)
        fields = [field.name for field in model._meta.fields if field.name.endswith("ms")]
        model.objects.update(**{field: F(field) * 100 / round(100 * haste) for field in fields})


def _form_clubs(ids: list[int]) -> None:
    membership = import_module("leaderboard.clubs.membership")
    players = apps.get_model("players.Player").objects.in_bulk(ids)
    for first in range(0, len(ids), CLUB_SIZE):
        owner, *others = (players[pk] for pk in ids[first : first + CLUB_SIZE])
        club = membership.create(owner, "Familien", "Ejer")
        for number, player in enumerate(others):
            membership.join(player, club, f"Medlem {'ABCDEFGH'[number]}")


if __name__ == "__main__":
    django.setup()
    print(json.dumps(store(json.load(sys.stdin))))
