from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0003_count_bands"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="is_confirmed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="band",
            name="clean_confirmed_results",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="band",
            name="confirmed_results",
            field=models.IntegerField(db_default=0, default=0),
        ),
    ]
