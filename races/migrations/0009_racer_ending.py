"""Stores why each racer's game ended, which was told from its ending and its deadline."""

from datetime import timedelta
from typing import Any

from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery


def fill_in(apps: Any, editor: Any) -> None:
    """Who was away at the deadline was never stored, and has already had its effect on ratings."""
    alias = editor.connection.alias
    racers = apps.get_model("races", "Racer").objects.using(alias)
    games = apps.get_model("game", "Game").objects.using(alias)
    racers.update(ending=Subquery(games.filter(pk=OuterRef("game")).values("outcome")))
    # An ending has whole milliseconds, and a deadline doesn't.
    early = F("game__deadline") - timedelta(milliseconds=1)
    racers.filter(ending="time-up", game__ended_at__lte=early).update(ending="went-away")


class Migration(migrations.Migration):
    dependencies = [("races", "0008_unrated_races")]

    operations = [
        migrations.AddField(
            model_name="racer",
            name="ending",
            field=models.CharField(
                blank=True,
                choices=[
                    ("won", "Won"),
                    ("given-up", "Given Up"),
                    ("time-up", "Time Up"),
                    ("time-up-away", "Time Up Away"),
                    ("went-away", "Went Away"),
                ],
                db_default="",
                default="",
                max_length=12,
            ),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
