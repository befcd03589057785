import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import game.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Solution",
            fields=[
                ("deal", models.CharField(max_length=155, primary_key=True, serialize=False)),
                ("line", models.TextField(blank=True)),
                ("par", models.IntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=game.models.new_key, max_length=20, unique=True)),
                ("mode", models.CharField(max_length=16)),
                ("deal", models.CharField(max_length=155)),
                ("opening", models.TextField(blank=True)),
                ("against_the_clock", models.BooleanField(default=False)),
                ("is_current", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[("won", "Won"), ("given-up", "Given Up"), ("solved", "Solved")],
                        max_length=8,
                    ),
                ),
                ("ended_at", models.DateTimeField(null=True)),
                ("ms", models.BigIntegerField(default=0)),
                ("moves", models.IntegerField(default=0)),
                (
                    "challenge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="game.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="games",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LogRow",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game",
                        "index",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("index", models.IntegerField()),
                ("action", models.CharField(max_length=24)),
                ("at_ms", models.BigIntegerField()),
                ("page", models.CharField(blank=True, max_length=32)),
                ("counter", models.IntegerField(default=0)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="log",
                        to="game.game",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)),
                fields=("player",),
                name="one_current_game",
            ),
        ),
    ]
