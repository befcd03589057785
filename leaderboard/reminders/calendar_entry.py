"""A reminder that the player's own calendar gives, where push can't work."""

from datetime import date, datetime, time, timedelta
from functools import lru_cache

import icalendar
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from leaderboard.dailies import days
from realtime import links

YEARS_OF_ZONE = 10


def ics(hour: int, link: str) -> bytes:
    """Fetched again, it updates the entry instead of adding another."""
    now = timezone.now()
    start = datetime.combine(days.today(), time(hour), timezone.get_default_timezone())
    summary = "Pyramidekabale: " + _("Today’s deal is waiting for you.")
    warning = _("Only this computer can open the link.")
    event = icalendar.Event.new(
        uid=icalendar.vText("daily@pyramidekabale"),
        sequence=int(now.timestamp()) // 10,  # Grows, and fits in 32 bits.
        stamp=now,
        summary=summary,
        description=f"{link}\n{warning}" if links.is_local(link) else link,
        url=link,
        start=start,
        transparency=icalendar.TRANSP.TRANSPARENT,
    )
    event.add("duration", timedelta(minutes=5))
    event.add("rrule", {"freq": "daily"})
    alarm = icalendar.Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", summary)
    alarm.add("trigger", timedelta(0))
    event.add_component(alarm)
    file = icalendar.Calendar.new(prodid="-//Pyramidekabale//Reminder//DA")
    file.add_component(_zone(settings.TIME_ZONE, start.year))
    file.add_component(event)
    return bytes(file.to_ical())


@lru_cache(maxsize=1)
def _zone(name: str, year: int) -> icalendar.Timezone:
    first, last = date(year - 1, 1, 1), date(year + YEARS_OF_ZONE, 1, 1)
    return icalendar.Timezone.from_tzid(name, first_date=first, last_date=last)
