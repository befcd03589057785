from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0006_gentler_ways"),
    ]

    operations = [
        migrations.CreateModel(
            name="DealTimes",
            fields=[
                ("deal", models.CharField(max_length=155, primary_key=True, serialize=False)),
                ("silver_ms", models.IntegerField()),
                ("gold_ms", models.IntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="is_fresh",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
