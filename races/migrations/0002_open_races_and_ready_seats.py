from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="race",
            index=models.Index(
                condition=models.Q(("is_over", False)), fields=["starts_at"], name="open_races"
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("is_ready", True)), fields=["here_until"], name="ready_seats"
            ),
        ),
    ]
