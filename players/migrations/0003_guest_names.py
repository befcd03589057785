from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0002_notices")]
    operations = [
        migrations.AlterField("player", "name", models.CharField(max_length=40)),
        migrations.AddField(
            "player", "hidden_names", models.JSONField(blank=True, db_default=[], default=list)
        ),
    ]
