import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0003_guest_names"),
        ("races", "0004_find_vacancies"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ComputerRacer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.SmallIntegerField()),
                ("log", models.TextField()),
                ("ms", models.IntegerField()),
                ("moves", models.IntegerField()),
                ("cards_left", models.IntegerField()),
                ("place", models.IntegerField(null=True)),
                ("points", models.IntegerField(default=0)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="RatedRace",
            fields=[
                (
                    "racer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rated",
                        serialize=False,
                        to="races.racer",
                    ),
                ),
                ("rival_rating", models.FloatField()),
                ("rival_deviation", models.FloatField()),
                ("counts_only_if_lost", models.BooleanField(default=False)),
                ("score", models.FloatField(null=True)),
                ("rated_at", models.DateTimeField(null=True)),
                ("before", models.IntegerField(null=True)),
                ("after", models.IntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rating",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("value", models.FloatField(db_index=True, default=1500)),
                ("deviation", models.FloatField(default=500)),
                ("volatility", models.FloatField(default=0.06)),
                ("races", models.IntegerField(default=0)),
                ("rated_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="room",
            name="one_waiting_room",
        ),
        migrations.AddField(
            model_name="race",
            name="is_rated",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="room",
            name="computer_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="room",
            name="computers",
            field=models.JSONField(blank=True, db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="room",
            name="rating_band",
            field=models.SmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddConstraint(
            model_name="room",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_waiting", True)),
                fields=("rating_band",),
                name="one_waiting_room_a_band",
            ),
        ),
        migrations.AddField(
            model_name="computerracer",
            name="race",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="computers",
                to="races.race",
            ),
        ),
        migrations.AddField(
            model_name="ratedrace",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rated_races",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
