from datetime import UTC, date, datetime, time, timedelta

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone


def longest(won: set[date]) -> int:
    """The rule as it was when days off came, so that this step never changes."""
    best = length = held = 0
    last: date | None = None
    for day in sorted(won):
        held -= (day - last).days - 1 if last else 0
        if held < 0:
            length = held = 0
        length, last = length + 1, day
        held = min(held + (length % 7 == 0), 2)
        best = max(best, length)
    return best


def closes_at(day: date) -> datetime:
    midnight = datetime.combine(day + timedelta(days=1), time(), timezone.get_default_timezone())
    return midnight.astimezone(UTC) + timedelta(hours=1)


def lengthen_streaks(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    database = schema_editor.connection.alias
    tallies = apps.get_model("leaderboard", "Tally").objects.using(database)
    wins = apps.get_model("leaderboard", "Attempt").objects.using(database)
    wins = wins.exclude(finished_at=None).exclude(standing__in=["too_fast", "hidden"])
    # A shorter streak never earned a day off.
    long_enough = tallies.filter(period="streak", points__gte=7)
    for pk, player, stored in list(long_enough.values_list("pk", "player", "points")):
        own = wins.filter(player=player).values_list("daily", "finished_at")
        if (length := longest({day for day, at in own if at and at < closes_at(day)})) > stored:
            tallies.filter(pk=pk).update(points=length)


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0014_club_owners"),
    ]

    operations = [
        migrations.AlterField(
            model_name="attempt",
            name="standing",
            field=models.CharField(
                choices=[
                    ("playing", "Playing"),
                    ("ranked", "On the leaderboard"),
                    ("unlisted", "Its player hides"),
                    ("hidden", "Hidden by a moderator"),
                    ("too_fast", "Too fast"),
                    ("late", "Too late"),
                    ("no_clock", "Won without the clock"),
                    ("gave_up", "Gave up"),
                    ("second", "Second attempt"),
                    ("practice", "Practice"),
                ],
                default="playing",
                max_length=8,
                verbose_name="Status",
            ),
        ),
        migrations.RunPython(lengthen_streaks, migrations.RunPython.noop),
    ]
