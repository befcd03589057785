from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("races", "0002_open_races_and_ready_seats")]
    operations = [
        migrations.AddField(
            "race", "vacancies", models.JSONField(blank=True, db_default=[], default=list)
        ),
    ]
