from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0002_deadlines_and_sightings"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="typed_text",
            field=models.TextField(blank=True, default="", db_default=""),
        ),
    ]
