"""The site's time zone in words. Every time of day that a page shows or asks for names it."""

import datetime

from babel.dates import get_timezone_location
from django.conf import settings
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _


def zone_name() -> str:
    """By its place, which is true in both summer and winter, or else by its fixed offset."""
    if settings.TIME_ZONE == "Europe/Copenhagen":
        return _("Danish time")
    zone = timezone.get_default_timezone()
    if (offset := zone.utcoffset(None)) is not None:
        return str(datetime.timezone(offset))
    place = get_timezone_location(zone, get_language() or settings.LANGUAGE_CODE, return_city=True)
    return _("%(place)s time") % {"place": place}
