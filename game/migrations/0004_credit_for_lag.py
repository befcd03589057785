from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0003_typed_text"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="credit_ms",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="logrow",
            name="credit_ms",
            field=models.SmallIntegerField(db_default=0, default=0),
        ),
    ]
