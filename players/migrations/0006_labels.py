import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0005_is_in_a_club"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="player",
            options={"verbose_name": "player", "verbose_name_plural": "players"},
        ),
        migrations.AlterField(
            model_name="player",
            name="email",
            field=models.EmailField(
                blank=True, db_index=True, max_length=254, verbose_name="E-mail"
            ),
        ),
        migrations.AlterField(
            model_name="player",
            name="is_banned",
            field=models.BooleanField(default=False, verbose_name="Banned"),
        ),
        migrations.AlterField(
            model_name="player",
            name="is_unlisted",
            field=models.BooleanField(default=False, verbose_name="Hides from the lists"),
        ),
        migrations.AlterField(
            model_name="player",
            name="joined_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now, verbose_name="First seen"
            ),
        ),
        migrations.AlterField(
            model_name="player",
            name="last_seen",
            field=models.DateField(
                default=django.utils.timezone.localdate, verbose_name="Last seen"
            ),
        ),
        migrations.AlterField(
            model_name="player",
            name="name",
            field=models.CharField(max_length=40, verbose_name="Name"),
        ),
    ]
