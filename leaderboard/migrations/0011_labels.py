import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0010_twins_and_starters"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="attempt",
            options={"verbose_name": "result", "verbose_name_plural": "results"},
        ),
        migrations.AlterField(
            model_name="attempt",
            name="daily",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="attempts",
                to="leaderboard.daily",
                verbose_name="Day",
            ),
        ),
        migrations.AlterField(
            model_name="attempt",
            name="hints",
            field=models.IntegerField(default=0, verbose_name="Hints"),
        ),
        migrations.AlterField(
            model_name="attempt",
            name="moves",
            field=models.IntegerField(default=0, verbose_name="Moves"),
        ),
        migrations.AlterField(
            model_name="attempt",
            name="ms",
            field=models.BigIntegerField(default=0, verbose_name="Time in milliseconds"),
        ),
        migrations.AlterField(
            model_name="attempt",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="attempts",
                to=settings.AUTH_USER_MODEL,
                verbose_name="Player",
            ),
        ),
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
                    ("gave_up", "Gave up"),
                    ("second", "Second attempt"),
                    ("practice", "Practice"),
                ],
                default="playing",
                max_length=8,
                verbose_name="Status",
            ),
        ),
        migrations.AlterField(
            model_name="attempt",
            name="undos",
            field=models.IntegerField(default=0, verbose_name="Undos"),
        ),
    ]
