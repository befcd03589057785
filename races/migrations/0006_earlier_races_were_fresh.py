"""Lets earlier races confirm a result. Whether a free game's deal was typed in wasn't stored."""

from typing import Any

from django.db import migrations


def mark(apps: Any, editor: Any) -> None:
    alias = editor.connection.alias
    racers = apps.get_model("races", "Racer").objects.using(alias)
    against_people = racers.exclude(race__in=racers.filter(is_ghost=True).values("race"))
    games = apps.get_model("game", "Game").objects.using(alias)
    games.filter(pk__in=against_people.values("game")).update(is_fresh=True)


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0007_fresh_games_and_deal_times"),
        ("races", "0005_computers_and_ratings"),
    ]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
