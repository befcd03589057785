from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0001_initial")]
    operations = [
        migrations.AddField(
            "player", "notices", models.JSONField(blank=True, db_default=[], default=list)
        ),
    ]
