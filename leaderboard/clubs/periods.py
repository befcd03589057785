"""The default of `Member.stored_through`. A released migration imports it from here."""

from datetime import date

from leaderboard.dailies import days


def yesterday() -> date:
    return days.today() - days.ONE_DAY
