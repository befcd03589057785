import datetime

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import leaderboard.clubs.models
import leaderboard.clubs.periods


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0005_list_name"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # At first without its default, which would give every existing club the same code.
        migrations.AddField(
            model_name="club",
            name="code",
            field=models.CharField(db_default=None, max_length=8, null=True, unique=True),
        ),
        migrations.AlterField(
            model_name="club",
            name="code",
            field=models.CharField(
                db_default=None,
                default=leaderboard.clubs.models.new_code,
                max_length=8,
                null=True,
                unique=True,
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="stored_through",
            field=models.DateField(
                db_default=datetime.date(2000, 1, 1), default=leaderboard.clubs.periods.yesterday
            ),
        ),
        migrations.CreateModel(
            name="Placing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("nickname", models.CharField(blank=True, max_length=24)),
                (
                    "span",
                    models.CharField(
                        choices=[("day", "Day"), ("week", "Week"), ("month", "Month")], max_length=5
                    ),
                ),
                ("first", models.DateField()),
                ("wins", models.SmallIntegerField(default=0)),
                ("points", models.SmallIntegerField(default=0)),
                ("ms", models.BigIntegerField(default=0)),
                ("moves", models.IntegerField(default=0)),
                ("cards_left", models.SmallIntegerField(default=0)),
                ("tiebreak", models.BigIntegerField()),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placings",
                        to="leaderboard.club",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="placings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["club", "span", "first"], name="placings_by_period")
                ],
            },
        ),
    ]
