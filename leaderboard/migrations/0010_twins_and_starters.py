import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_twins(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An earlier log-in kept no nickname for them, so they are shown as "A player"."""
    alias = schema_editor.connection.alias
    placings = apps.get_model("leaderboard", "Placing").objects.using(alias)
    same = {each: models.OuterRef(each) for each in ("club", "player", "span", "first")}
    earlier = placings.filter(**same, pk__lt=models.OuterRef("pk"))
    placings.filter(models.Exists(earlier)).update(is_twin=True, nickname="")


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0009_trophies"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="shows_nicknames",
            field=models.BooleanField(db_default=False, default=True),
        ),
        migrations.AddField(
            model_name="event",
            name="started_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="club_events",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="placing",
            name="is_twin",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunPython(mark_twins, migrations.RunPython.noop),
    ]
