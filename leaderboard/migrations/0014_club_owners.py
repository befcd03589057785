from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0013_leagues"),
    ]

    operations = [
        migrations.CreateModel(
            name="SkippedDays",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first", models.DateField()),
                ("last", models.DateField()),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="is_chosen_owner",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
