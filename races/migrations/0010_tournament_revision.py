from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0009_racer_ending"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="revision",
            field=models.IntegerField(db_default=0, default=0),
        ),
    ]
