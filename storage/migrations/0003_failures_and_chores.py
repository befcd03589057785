from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("storage", "0002_submissions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chore",
            fields=[
                ("name", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("done_at", models.DateTimeField(null=True)),
                ("failure", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="failure",
            field=models.CharField(blank=True, db_default="", default="", max_length=100),
        ),
    ]
