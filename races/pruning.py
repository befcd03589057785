"""The races' part in the `prune` command."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from races.models import TIME_LIMIT, Race, Room
from races.play import rounds

# For this long, an old link says that its room has expired rather than that there is none.
EXPIRED_ROOMS_KEPT = timedelta(days=30)


def settle_abandoned_races() -> None:
    for race in Race.objects.filter(is_over=False, starts_at__lt=timezone.now() - TIME_LIMIT):
        rounds.settle(race)


def forgotten_rooms() -> QuerySet[Room]:
    return Room.objects.filter(active_at__lt=timezone.now() - EXPIRED_ROOMS_KEPT)
