"""Days, weeks and months, and when a day opens and closes in the site's own time zone."""

from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple, Self

from django.db import models
from django.utils import timezone

from game.solver.difficulty import Level

FIRST = date(2000, 1, 1)  # As far back as addresses go.
ONE_DAY = timedelta(days=1)
GRACE = timedelta(hours=1)
_SETTLING = timedelta(minutes=1)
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


def has_settled(day: date) -> bool:
    """A move that was made just before a day closed may still be on its way to the database."""
    return timezone.now() >= closes_at(day) + _SETTLING


def had_closed(day: date, moment: datetime | None) -> bool:
    return moment is not None and moment >= closes_at(day)


def last_closed() -> date:
    yesterday = today() - ONE_DAY
    return yesterday if is_closed(yesterday) else yesterday - ONE_DAY


def next_change() -> datetime:
    """When a day next opens or closes."""
    return min(opens_at(today() + ONE_DAY), closes_at(last_closed() + ONE_DAY))


def stagger(number: int) -> timedelta:
    """Spreads the redraws of a new day over half a minute, out of the way of midnight's crowd."""
    return timedelta(seconds=number % 30)


def ms_until(moment: datetime) -> int:
    return (moment - timezone.now()) // timedelta(milliseconds=1)


def ms_until_next() -> int:
    return ms_until(opens_at(today() + ONE_DAY))


def context(day: date) -> dict[str, object]:
    """For a template about that day."""
    return {"day": day, "today": today(), "is_today": day == today(), "is_closed": is_closed(day)}


class Span(models.TextChoices):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


class Period(NamedTuple):
    span: Span
    first: date
    last: date

    @classmethod
    def around(cls, span: Span, day: date) -> Self:
        if span == Span.DAY:
            return cls(span, day, day)
        if span == Span.WEEK:
            monday = day - day.weekday() * ONE_DAY
            return cls(span, monday, monday + 6 * ONE_DAY)
        return cls(span, day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))

    @property
    def length(self) -> int:
        """In days."""
        return (self.last - self.first).days + 1

    @property
    def earlier(self) -> Self | None:
        """The one before, if it has an address."""
        return self.before if self.first > FIRST else None

    @property
    def later(self) -> Self | None:
        """The one after, if it has begun."""
        return self.after if self.last < today() else None

    @property
    def before(self) -> Self:
        return self.around(self.span, self.first - ONE_DAY)

    @property
    def after(self) -> Self:
        return self.around(self.span, self.last + ONE_DAY)

    @property
    def is_in_last_hour(self) -> bool:
        """Past its midnight, while a game that was begun in it can still be won."""
        return self.last < today() and not is_closed(self.last)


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
