from datetime import timedelta
from typing import Any

from django.db import migrations, models
from django.utils import timezone


def interrupt(apps: Any, editor: Any) -> None:
    """The upgrade is an outage that no heartbeat shows, and the clock may have been ahead."""
    alias, now = editor.connection.alias, timezone.now()
    races, rated, seats, tournaments = (
        apps.get_model("races", name).objects.using(alias)
        for name in ("Race", "RatedRace", "Seat", "Tournament")
    )
    races.filter(is_over=False, is_rated=True).update(is_rated=False, unrated_for="outage")
    rated.filter(score=None).delete()
    seats.filter(here_until__gt=now).update(here_until=now)
    seats.filter(room__races__is_over=False).update(here_until=now)
    soon = now + timedelta(minutes=2)
    tournaments.filter(rounds_begun__gt=0, next_round_at__gt=soon).update(next_round_at=soon)


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0007_tournaments"),
    ]

    operations = [
        migrations.AddField(
            model_name="race",
            name="unrated_for",
            field=models.CharField(
                blank=True,
                choices=[("outage", "Outage"), ("unseen", "Unseen")],
                db_default="",
                default="",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="ratedrace",
            name="was_dealt",
            field=models.BooleanField(db_default=True, default=False),
        ),
        migrations.RunPython(interrupt, migrations.RunPython.noop),
    ]
