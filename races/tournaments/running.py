"""Takes a tournament from round to round, whether or not its host is there."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from game.dealing import rated_deals
from game.solver.difficulty import Level
from races import rooms
from races.models import LONGEST_IDLE, Race, Racer, Room, Seat
from races.play import placing, rounds
from races.tournaments.models import Entrant, Tournament
from realtime.limits import OverLimit
from storage import jobs, sql, uptime

BREAK = timedelta(seconds=45)
# A phone that has gone to sleep in a pocket is still dealt in. It holds up nobody.
STILL_EXPECTED = timedelta(minutes=10)


class AdvanceTournament(jobs.Task):
    """Counts a round that is over, begins one that is due, or closes an abandoned tournament."""

    name = "advance tournament"
    check_every_s = 1

    def due(self) -> list[str]:
        if not sql.exists(Tournament, "finished_at IS NULL"):  # Far cheaper, and asked each second.
            return []
        unfinished = Tournament.objects.filter(finished_at=None)
        has_work = Q(Exists(_uncounted(OuterRef("pk"))))
        if uptime.is_steady():
            has_work |= _is_abandoned()
        awaited = unfinished.filter(next_round_at__lte=timezone.now()).select_related("room")
        return [
            *unfinished.filter(has_work).values_list("key", flat=True),
            *(each.key for each in awaited if each.room and _has_field(each.room)),
        ]

    def work(self, argument: str) -> None:
        """Safe to repeat, since each step looks again under the room's lock."""
        unfinished = Tournament.objects.filter(key=argument, finished_at=None)
        if uptime.is_steady() and (abandoned := unfinished.filter(_is_abandoned()).first()):
            _close(abandoned)
        elif room := Room.objects.filter(tournament__in=unfinished).first():
            count_round(room)
            with suppress(OverLimit):  # No deal yet, so it stays due.
                begin_round(room, room.tournament.rounds_begun + 1, only_if_due=True)


def begin_round(room: Room, number: int, *, only_if_due: bool = False) -> bool:
    """Returns False unless that round is the next, and somebody is there to play it."""
    if not _may_begin(room, number, only_if_due):
        return False
    deal = rated_deals.take(Level(room.level))  # It may wait, so not while the room is locked.
    played = [rounds.computer_on(deal, each) for each in room.computers]
    with rounds.starting(room):
        if not _may_begin(room, number, only_if_due):
            return False
        tournament = room.tournament
        limit = timedelta(minutes=tournament.minutes)
        rivals = [each for each in played if each.number in room.computers]
        for rival in rivals:
            rival.cut_short(deal, limit)
        race = rounds.begin(room, str(deal), list(_expected(room)), rivals, time_limit=limit)
        race.tournament, race.round_number = tournament, number
        race.save(update_fields=["tournament", "round_number"])
        tournament.rounds_begun, tournament.next_round_at = number, None
        if number == 1:
            tournament.starts_at = room.active_at = timezone.now()
        tournament.save()
    rated_deals.stock_up(Level(room.level))
    return True


def count_round(room: Room) -> None:
    """Adds the points of a round that is over to the table, once."""
    if _uncounted(room.tournament.pk).exists():
        with rounds.starting(room):
            _count(room.tournament)


def finish_if_complete(tournament: Tournament) -> None:
    if tournament.rounds_counted >= tournament.round_count:
        tournament.finished_at, tournament.next_round_at = timezone.now(), None


def _count(tournament: Tournament) -> None:
    if (race := _uncounted(tournament.pk).first()) is None:
        return
    entrants = {(each.player_id, each.computer): each for each in tournament.entrants.all()}
    # Worst first, since logging in can give a player two games, of which the better counts.
    for racer in sorted(placing.contenders(race), key=lambda each: each.points):
        if isinstance(racer, Racer):
            new = Entrant(player_id=racer.game.player_id, nickname=racer.nickname)
        else:
            new = Entrant(computer=racer.number)
        entrant = entrants.setdefault((new.player_id, new.computer), new)
        earlier = [*entrant.scores, *[None] * race.round_number][: race.round_number - 1]
        entrant.tournament, entrant.scores = tournament, [*earlier, racer.points]
        entrant.save()
    tournament.rounds_counted, tournament.next_round_at = race.round_number, timezone.now() + BREAK
    finish_if_complete(tournament)
    tournament.save()


def _close(tournament: Tournament) -> None:
    """Finishes an abandoned tournament with the rounds that were played, or deletes it if none."""
    with rounds.write_in(tournament.room):
        tournament.refresh_from_db()
        for race in tournament.races.filter(is_over=False):
            rounds.call_time(race)
        _count(tournament)
        if tournament.rounds_counted:
            tournament.round_count = tournament.rounds_counted
            finish_if_complete(tournament)
            tournament.save()
        else:
            tournament.delete()


def _may_begin(room: Room, number: int, only_if_due: bool) -> bool:
    tournament = room.tournament
    is_next = number == tournament.rounds_begun + 1 == tournament.rounds_counted + 1
    is_due = tournament.next_round_at is not None and tournament.next_round_at <= timezone.now()
    is_wanted = is_next and not tournament.finished_at and (is_due or not only_if_due)
    return is_wanted and _has_field(room, by_itself=only_if_due)


def _has_field(room: Room, *, by_itself: bool = True) -> bool:
    """It takes two to begin, but the last one standing may play it out."""
    people = len(rooms.present(room)) if by_itself else _expected(room).count()
    return people > 0 and (people + len(room.computers) > 1 or room.tournament.rounds_begun > 0)


def _expected(room: Room) -> QuerySet[Seat]:
    return room.seats.filter(here_until__gt=timezone.now() - STILL_EXPECTED)


def _uncounted(tournament: int | OuterRef) -> QuerySet[Race]:
    is_later = Q(round_number__gt=F("tournament__rounds_counted"))
    return Race.objects.filter(is_later, tournament=tournament, is_over=True)


def _is_abandoned() -> Q:
    return Q(room=None) | Q(room__active_at__lte=timezone.now() - LONGEST_IDLE)
