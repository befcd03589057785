"""When a reminder's hour comes."""

from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from leaderboard.dailies import days

USUAL = 18


def moment(day: date, hour: int) -> datetime:
    """An hour that comes twice is its first time. One that is skipped is the next of that day."""
    wall = datetime.combine(day, time(hour), timezone.get_default_timezone())
    return min(wall.astimezone(UTC), days.opens_at(day + days.ONE_DAY) - timedelta(hours=1))


def upcoming(hour: int) -> datetime:
    todays = moment(days.today(), hour)
    return todays if todays > timezone.now() else moment(days.today() + days.ONE_DAY, hour)


def label(hour: int) -> str:
    return f"{hour:02}:00"
