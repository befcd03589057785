from django.db import migrations

COUNT_BANDS = """
    INSERT INTO leaderboard_band (daily_id, "by", start, results, clean_results)
    SELECT daily_id, '{by}', {start}, COUNT(*), COUNT(*) FILTER (WHERE hints = 0 AND undos = 0)
    FROM leaderboard_attempt WHERE is_counted GROUP BY 1, 3
"""
STARTS = {"ms": "ms - ms % CASE WHEN ms < 600000 THEN 1000 ELSE 60000 END", "moves": "moves"}


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0002_bands")]

    operations = [
        migrations.RunSQL(
            [
                "UPDATE leaderboard_attempt SET is_counted = TRUE WHERE standing = 'ranked'",
                *(COUNT_BANDS.format(by=by, start=start) for by, start in STARTS.items()),
            ],
            ["DELETE FROM leaderboard_band"],
        ),
    ]
