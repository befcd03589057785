from datetime import date, timedelta

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

from leaderboard.clubs.models import new_code


def give_codes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    clubs = apps.get_model("leaderboard", "Club").objects.using(schema_editor.connection.alias)
    for pk in list(clubs.filter(code=None).values_list("pk", flat=True)):
        clubs.filter(pk=pk).update(code=new_code())


def begin_with_last_week(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Nobody knows who was a member when, but a club's page has named last week's winner."""
    members = apps.get_model("leaderboard", "Member").objects.using(schema_editor.connection.alias)
    today = timezone.localdate()
    members.update(stored_through=today - timedelta(days=today.weekday() + 8))
    members.filter(player__is_banned=True).update(stored_through=date.max)


def mark_members(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    players = apps.get_model("players", "Player").objects.using(schema_editor.connection.alias)
    players.filter(memberships__isnull=False).update(is_in_a_club=True)


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0007_club_events"), ("players", "0005_is_in_a_club")]

    operations = [
        migrations.RunPython(give_codes, migrations.RunPython.noop),
        migrations.RunPython(begin_with_last_week, migrations.RunPython.noop),
        migrations.RunPython(mark_members, migrations.RunPython.noop),
    ]
