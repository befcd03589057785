import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0004_credit_for_lag"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assessment",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="assessment",
                        serialize=False,
                        to="game.game",
                    ),
                ),
                ("skill", models.SmallIntegerField(null=True)),
                ("luck", models.SmallIntegerField(null=True)),
                ("marks", models.JSONField(default=list)),
            ],
        ),
    ]
