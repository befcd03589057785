"""Finds the places that deleted racers left."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import migrations


def find(apps: Any, editor: Any) -> None:
    alias = editor.connection.alias  # A backup is migrated beside the site's own database.
    races, racers = (
        apps.get_model("races", name).objects.using(alias) for name in ("Race", "Racer")
    )
    placed = racers.filter(race__is_over=True, place__isnull=False).order_by("race", "place")
    rows = list(placed.values_list("race", "place", "points", "game__outcome"))
    for race, group in groupby(rows, itemgetter(0)):
        results = [(place, points, outcome == "won") for _, place, points, outcome in group]
        if vacancies := _vacancies(results):
            races.filter(pk=race).update(vacancies=vacancies)


def _vacancies(results: list[tuple[int, int, bool]]) -> list[dict[str, object]]:
    """A place tells how many were ahead, and the last racer's points how many were behind."""
    vacant: list[int] = []
    for number, (place, _, _) in enumerate(results, start=1):
        vacant += range(number + len(vacant), place)
    _, points, has_cleared = results[-1]
    known = len(results) + len(vacant)
    vacant += range(known + 1, known + 1 + points - has_cleared)
    # Whether a deleted winner cleared the pyramid wasn't stored. They were announced as winner.
    cleared = max((place for place, _, has_cleared in results if has_cleared), default=0)
    winner = int(results[0][0] > 1)
    return [{"place": place, "has_cleared": place <= max(cleared, winner)} for place in vacant]


class Migration(migrations.Migration):
    dependencies = [("races", "0003_race_vacancies")]
    operations = [migrations.RunPython(find, migrations.RunPython.noop)]
