import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _

from storage.transactions import write

# Three lines on the smallest phone, which is what a board can spare.
LONGEST_ANNOUNCEMENT = 120


class Announcement(models.Model):
    """The one row, if there is one, is shown on every page."""

    text = models.CharField(_("Text"), max_length=LONGEST_ANNOUNCEMENT)
    english = models.CharField(_("In English"), max_length=LONGEST_ANNOUNCEMENT, blank=True)


class DayCount(models.Model):
    """A closed day's activity, for the overview. It holds nothing about any player."""

    day = models.DateField(primary_key=True)
    players = models.IntegerField()
    games = models.IntegerField()
    dailies = models.IntegerField()
    races = models.IntegerField()


class CookiePrefix(models.Model):
    """One row, and the site's identity: every host has it, and a backup takes it along."""

    text = models.CharField(max_length=32)

    @classmethod
    def stored(cls, otherwise: str = "") -> str:
        """Stores `otherwise`, or else a new one, if there is none."""
        if row := cls.objects.first():
            return row.text
        text = otherwise or f"pyramide_{secrets.token_hex(4)}_"
        with write():
            return cls.objects.get_or_create({"text": text}, pk=1)[0].text
