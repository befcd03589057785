from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0009_earlier_log_ins"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="offers",
            field=models.JSONField(blank=True, db_default={}, default=dict),
        ),
    ]
