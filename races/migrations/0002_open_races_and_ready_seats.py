from django.db import migrations
from django.db.models import Index, Q


class Migration(migrations.Migration):
    dependencies = [("races", "0001_initial")]
    operations = [
        migrations.AddIndex(
            "race", Index(name="open_races", fields=["starts_at"], condition=Q(is_over=False))
        ),
        migrations.AddIndex(
            "seat", Index(name="ready_seats", fields=["here_until"], condition=Q(is_ready=True))
        ),
    ]
