from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0010_tournament_revision"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="former_start",
            field=models.DateTimeField(null=True),
        ),
    ]
