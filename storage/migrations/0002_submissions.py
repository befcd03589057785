from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("storage", "0001_initial")]
    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("response", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
    ]
