"""Resumes rooms, races and tournaments after the site was down, or its clock was set."""

from datetime import timedelta
from typing import Any

from django.db.models import F, OuterRef, QuerySet
from django.db.models.functions import Greatest, Least

from game.models import Game
from races import rooms
from races.models import LONGEST_IDLE, TIME_LIMIT, Race, Room, Seat, Unrated
from races.play import quick, stakes
from races.tournaments.models import Tournament
from races.tournaments.running import BREAK
from storage.uptime import DOUBTED_FOR, Gap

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
    _resume_tournaments(gap)  # Last, to give planned rooms their time back.


def _began_since(race: Race, gap: Gap) -> bool:
    """Whether the race began after the gap, before that was noticed. Only a long gap can tell."""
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
            rival.hold_up(gap.start - race.starts_at, added)
            rival.save(update_fields=["log", "ms"])
    # A board can be played without a seat's lease, so each of them gets a whole minute.
    seats = Seat.objects.filter(room=race.room_id, player__in=playing.values("player"))
    seats.filter(here_until__lt=gap.end).update(here_until=gap.end)
    rooms.announce_race(race)


def _resume_tournaments(gap: Gap) -> None:
    """No round begins before people are back, nor early because the clock was ahead."""
    unfinished = Tournament.objects.filter(finished_at=None)
    planned = unfinished.filter(rounds_begun=0, starts_at__isnull=False)
    if gap.end < gap.start:
        planned.update(next_round_at=F("starts_at"))
    else:
        soonest = gap.end + (DOUBTED_FOR if gap.may_be_jump else BREAK)
        planned.filter(starts_at__lte=gap.end, next_round_at__lt=soonest).update(
            next_round_at=soonest
        )
    start = planned.filter(room=OuterRef("pk")).values("starts_at")
    Room.objects.filter(active_at__lt=start).update(active_at=start)
    in_break = unfinished.filter(rounds_begun__gt=0, next_round_at__isnull=False)
    in_break.update(next_round_at=Greatest(F("next_round_at") + gap.length, gap.end + BREAK))
    unfinished.update(host_seen_at=Least(F("host_seen_at") + gap.length, gap.end))


def _move_on(rows: QuerySet[Any], field: str, gap: Gap, lead: timedelta = _NO_TIME) -> None:
    """Moves a time that is set at most `lead` ahead. One set since the gap stays near enough."""
    moved, latest = F(field) + gap.length, gap.end + lead
    if gap.length < _NO_TIME:
        rows = rows.filter(**{f"{field}__gt": latest})
    rows.update(**{field: Least(moved, latest)})
