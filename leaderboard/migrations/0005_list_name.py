from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0004_confirmed_results"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="attempt",
            options={"verbose_name_plural": "Attempts"},
        ),
    ]
