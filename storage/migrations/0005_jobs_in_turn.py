from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("storage", "0004_heartbeat")]

    operations = [
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["task", "turn", "id"], name="jobs_in_turn"),
        ),
    ]
