"""Takes up rooms and races where they were when the site went down, or its clock was set."""

from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Least

from game.models import Game
from races import rooms
from races.models import LONGEST_IDLE, TIME_LIMIT, Race, Room, Seat, Unrated
from races.play import computers, quick, stakes
from storage.uptime import Gap

_NO_TIME = timedelta(0)


def resume(gap: Gap, **_signal: object) -> None:
    """Downtime is nobody's absence. A racer's own clock runs on in it, so the race isn't rated."""
    live = Room.objects.filter(active_at__gt=gap.start - LONGEST_IDLE)
    _move_on(live, "active_at", gap)
    in_use = Seat.objects.filter(here_until__gt=gap.start - LONGEST_IDLE)
    _move_on(in_use, "here_until", gap, lead=rooms.LEASE)
    awaiting = Room.objects.filter(is_waiting=True, computer_at__isnull=False)
    _move_on(awaiting, "computer_at", gap, lead=quick.WAIT_WITH_RECORDING)
    for race in Race.objects.filter(is_over=False).select_related("room"):
        if not _began_since(race, gap):
            _resume_race(race, gap)


def _began_since(race: Race, gap: Gap) -> bool:
    """In the moment before it was noticed, which only a gap longer than a race can show."""
    is_long = abs(gap.length) > 2 * TIME_LIMIT
    return is_long and abs(race.starts_at - gap.end) < TIME_LIMIT


def _resume_race(race: Race, gap: Gap) -> None:
    downtime = gap.length - gap.jump
    playing = race.unfinished_games()
    # A game's own clock hasn't followed the jump.
    Game.objects.filter(pk__in=playing).update(deadline=F("deadline") + downtime)
    added = max(downtime, _NO_TIME)
    still_open = Race.objects.filter(pk=race.pk, is_over=False)
    if still_open.update(
        starts_at=F("starts_at") + (gap.length - added), time_limit=F("time_limit") + added
    ):
        stakes.call_off(race, Unrated.OUTAGE)
        for rival in race.computers.all():
            computers.hold_up(rival, gap.start - race.starts_at, added)
            rival.save(update_fields=["log", "ms"])
    # A board can be played without a seat's lease, so each of them gets a whole minute.
    seats = Seat.objects.filter(room=race.room_id, player__in=playing.values("player"))
    seats.filter(here_until__lt=gap.end).update(here_until=gap.end)
    rooms.announce_race(race)


def _move_on(rows: QuerySet[Any], field: str, gap: Gap, lead: timedelta = _NO_TIME) -> None:
    """Moves a time that is set at most `lead` ahead. One set since the gap stays near enough."""
    moved, latest = F(field) + gap.length, gap.end + lead
    if gap.length < _NO_TIME:
        rows = rows.filter(**{f"{field}__gt": latest})
    rows.update(**{field: Least(moved, latest)})
