"""The days, weeks and months that a club has tables for."""

from datetime import date
from typing import NamedTuple, Self

from django.db import models

from leaderboard.dailies import days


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
        first, after = days.week_around(day) if span == Span.WEEK else days.month_around(day)
        return cls(span, first, after - days.ONE_DAY)

    @property
    def before(self) -> Self:
        return self.around(self.span, self.first - days.ONE_DAY)

    @property
    def after(self) -> Self:
        return self.around(self.span, self.last + days.ONE_DAY)

    @property
    def is_in_last_hour(self) -> bool:
        """Past its midnight, while a game that was begun in it can still be won."""
        return self.last < days.today() and not days.is_closed(self.last)


def yesterday() -> date:
    return days.today() - days.ONE_DAY


def ending(span: Span, after: date, through: date) -> list[Period]:
    """Those whose last day is later than `after`, and no later than `through`."""
    if after >= through:
        return []
    found, period = [], Period.around(span, after + days.ONE_DAY)
    while period.last <= through:
        found.append(period)
        period = period.after
    return found
