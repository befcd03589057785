from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

PLAYER = settings.AUTH_USER_MODEL


class Migration(migrations.Migration):
    initial = True
    dependencies = [migrations.swappable_dependency(PLAYER)]
    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.CharField(max_length=32)),
                ("argument", models.CharField(max_length=200)),
                ("player", models.ForeignKey(PLAYER, models.CASCADE, "jobs", null=True)),
                ("turn", models.IntegerField(default=0)),
                ("due_at", models.DateTimeField(default=timezone.now)),
                ("runs", models.IntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("task", "argument"), name="one_job")
                ]
            },
        ),
    ]
