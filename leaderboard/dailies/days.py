"""When a day opens and closes, in the site's own time zone."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from django.utils import timezone

from game.solver.difficulty import Level

FIRST = date(2000, 1, 1)  # As far back as addresses go.
ONE_DAY = timedelta(days=1)
GRACE = timedelta(hours=1)
_WEEK = (Level.EASY,) * 2 + (Level.MEDIUM,) * 3 + (Level.HARD,) * 2


def level_of(day: date) -> Level:
    return _WEEK[day.weekday()]


def today() -> date:
    return timezone.localdate(timezone=timezone.get_default_timezone())


def opens_at(day: date) -> datetime:
    # In UTC, because arithmetic within one zone ignores a change of the clocks.
    return datetime.combine(day, time(), timezone.get_default_timezone()).astimezone(UTC)


@lru_cache(maxsize=4096)  # A streak asks for each of its days.
def closes_at(day: date) -> datetime:
    return opens_at(day + ONE_DAY) + GRACE


def is_closed(day: date) -> bool:
    return timezone.now() >= closes_at(day)


def had_closed(day: date, moment: datetime | None) -> bool:
    return moment is not None and moment >= closes_at(day)


def last_closed() -> date:
    yesterday = today() - ONE_DAY
    return yesterday if is_closed(yesterday) else yesterday - ONE_DAY


def next_change() -> datetime:
    """When a day next opens or closes."""
    return min(opens_at(today() + ONE_DAY), closes_at(last_closed() + ONE_DAY))


def ms_until(moment: datetime) -> int:
    return (moment - timezone.now()) // timedelta(milliseconds=1)


def ms_until_next() -> int:
    return ms_until(opens_at(today() + ONE_DAY))


def week_around(day: date) -> tuple[date, date]:
    """Its Monday, and the next."""
    monday = day - day.weekday() * ONE_DAY
    return monday, monday + 7 * ONE_DAY


def month_around(day: date) -> tuple[date, date]:
    first = day.replace(day=1)
    return first, (first + 31 * ONE_DAY).replace(day=1)


class DayConverter:
    """A day that has begun; any other leaves the address unmatched."""

    regex = r"20[0-9]{2}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        day = date.fromisoformat(value)
        if day > today():
            raise ValueError(value)
        return day

    def to_url(self, value: date | str) -> str:
        return str(value)
