from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

CONFIRM = """
    UPDATE leaderboard_attempt SET is_confirmed = TRUE
    WHERE NOT is_confirmed AND finished_at IS NOT NULL AND standing NOT IN ('second', 'practice')
    AND (daily_id < %s OR ms >= (
        SELECT gold_ms FROM game_dealtimes JOIN leaderboard_daily USING (deal) WHERE day = daily_id
    ))
"""
COUNT_BANDS = """
    INSERT INTO leaderboard_band (
        daily_id, "by", start, results, clean_results, confirmed_results, clean_confirmed_results
    )
    SELECT daily_id, '{by}', {start}, COUNT(*), COUNT(*) FILTER (WHERE hints = 0 AND undos = 0),
        COUNT(*) FILTER (WHERE is_confirmed),
        COUNT(*) FILTER (WHERE is_confirmed AND hints = 0 AND undos = 0)
    FROM leaderboard_attempt WHERE is_counted GROUP BY 1, 3
"""
STARTS = {"ms": "ms - ms % CASE WHEN ms < 600000 THEN 1000 ELSE 60000 END", "moves": "moves"}


def keep_places(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Only confirmed results have a place from now on, and no closed day's list may change."""
    an_hour_ago = timezone.now() - timedelta(hours=1)
    first_open_day = timezone.localdate(an_hour_ago, timezone.get_default_timezone())
    with schema_editor.connection.cursor() as cursor:
        cursor.execute(CONFIRM, [first_open_day])
        cursor.execute("DELETE FROM leaderboard_band")
        for by, start in STARTS.items():
            cursor.execute(COUNT_BANDS.format(by=by, start=start))
    # Fresh wins that fell short of the old rule may meet the new one.
    attempts = apps.get_model("leaderboard", "Attempt").objects.using(
        schema_editor.connection.alias
    )
    if attempts.filter(daily__gte=first_open_day, is_confirmed=False, moves__gt=0).exists():
        jobs = apps.get_model("storage", "Job").objects.using(schema_editor.connection.alias)
        jobs.get_or_create(task="time past dailies", argument=f"{first_open_day} 0")


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0007_fresh_games_and_deal_times"),
        ("leaderboard", "0011_labels"),
        ("storage", "0004_heartbeat"),
    ]

    operations = [
        migrations.RemoveIndex(model_name="attempt", name="standings_by_time"),
        migrations.RemoveIndex(model_name="attempt", name="standings_by_moves"),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=["daily", "standing", "is_confirmed", "ms", "moves", "finished_at", "id"],
                name="standings_by_time",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=["daily", "standing", "is_confirmed", "moves", "ms", "finished_at", "id"],
                name="standings_by_moves",
            ),
        ),
        migrations.AddField("attempt", "sought_at", models.DateTimeField(null=True)),
        migrations.AddField("attempt", "earned_at", models.DateTimeField(null=True)),
        # Last, since PostgreSQL refuses to change a table whose rows have just changed.
        migrations.RunPython(keep_places, migrations.RunPython.noop),
    ]
