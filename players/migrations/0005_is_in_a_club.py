from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0004_reports"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="is_in_a_club",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
