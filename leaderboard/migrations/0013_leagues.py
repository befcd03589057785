import datetime

import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone


def begin_with_the_open_week(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Weeks that have closed move nobody. The closing job fills this week's tables."""
    day = timezone.localdate(timezone.now() - datetime.timedelta(hours=1))
    schema_editor.execute(
        """
        INSERT INTO leaderboard_rung (player_id, league, since, checked)
        SELECT id, 1, %s, %s FROM players_player
        WHERE id IN (SELECT player_id FROM leaderboard_attempt)
        """,
        [str(day - datetime.timedelta(days=day.weekday())), str(datetime.date.min)],
    )


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0012_provisional_results"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Rung",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rung",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("league", models.SmallIntegerField(default=1)),
                ("since", models.DateField(default=datetime.date(1, 1, 1))),
                ("former", models.SmallIntegerField(null=True)),
                ("checked", models.DateField(db_index=True, default=datetime.date(1, 1, 1))),
            ],
        ),
        migrations.CreateModel(
            name="LeagueTie",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("week", models.DateField()),
                ("league", models.SmallIntegerField()),
                ("beaten", models.SmallIntegerField()),
                ("points", models.SmallIntegerField()),
                ("players", models.IntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("week", "league", "beaten", "points"), name="one_tie"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LeagueRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("week", models.DateField()),
                ("league", models.SmallIntegerField()),
                ("beaten", models.SmallIntegerField()),
                ("points", models.SmallIntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="league_rows",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["week", "league", "-beaten", "-points", "player"],
                        name="leagues_in_order",
                    )
                ],
            },
        ),
        migrations.RunPython(begin_with_the_open_week, migrations.RunPython.noop),
    ]
