from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0005_assessments"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="is_relaxed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="is_open",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
