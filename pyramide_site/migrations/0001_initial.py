from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=120, verbose_name="Text")),
                (
                    "english",
                    models.CharField(blank=True, max_length=120, verbose_name="In English"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CookiePrefix",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name="DayCount",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("players", models.IntegerField()),
                ("games", models.IntegerField()),
                ("dailies", models.IntegerField()),
                ("races", models.IntegerField()),
            ],
        ),
    ]
