import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import game.models
import leaderboard.clubs.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("game", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Club",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=game.models.new_key, max_length=20, unique=True)),
                ("name", models.CharField(max_length=40)),
                (
                    "invitation",
                    models.CharField(
                        default=leaderboard.clubs.models.new_invitation, max_length=16, unique=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Daily",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("deal", models.CharField(max_length=155)),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("playing", "Playing"),
                            ("ranked", "Ranked"),
                            ("unlisted", "Unlisted"),
                            ("hidden", "Hidden"),
                            ("too_fast", "Too Fast"),
                            ("late", "Late"),
                            ("gave_up", "Gave Up"),
                            ("second", "Second"),
                            ("practice", "Practice"),
                        ],
                        default="playing",
                        max_length=8,
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                ("ms", models.BigIntegerField(default=0)),
                ("moves", models.IntegerField(default=0)),
                ("hints", models.IntegerField(default=0)),
                ("undos", models.IntegerField(default=0)),
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempt",
                        to="game.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "daily",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attempts",
                        to="leaderboard.daily",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["player", "daily"], name="attempts_of_player"),
                    models.Index(
                        fields=["daily", "standing", "ms", "moves", "finished_at", "id"],
                        name="standings_by_time",
                    ),
                    models.Index(
                        fields=["daily", "standing", "moves", "ms", "finished_at", "id"],
                        name="standings_by_moves",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("standing__in", ["second", "practice"]), _negated=True),
                        fields=("player", "daily"),
                        name="one_attempt_a_day",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("nickname", models.CharField(max_length=24)),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="leaderboard.club",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("club", "player"), name="member_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("period", models.CharField(max_length=8)),
                ("points", models.IntegerField()),
                ("wins", models.IntegerField()),
                ("ms", models.BigIntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["period", "-points", "ms", "player"], name="tallies_in_order"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("player", "period"), name="one_tally")
                ],
            },
        ),
    ]
