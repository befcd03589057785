"""Stores the moves of weeks that have closed, and tells the players.

Whatever changes a closed week's attempts stores that player's moves first. So the outcome is the
same however late the job runs.
"""

from datetime import date

from django.utils.translation import gettext_noop

from game.computers import COMPUTERS
from game.dealing import solutions
from leaderboard.dailies import days
from leaderboard.leagues import tables, weeks
from leaderboard.leagues.models import UNCHECKED, Rung
from leaderboard.leagues.weeks import WEEK, Career
from leaderboard.ranking.tallies import STANDINGS_CHANGED
from players import notices
from players.models import Player
from realtime.hub import hub
from storage import jobs
from storage.transactions import locked

PLAYERS_AT_ONCE = 50
MOVED_UP = gettext_noop("You have moved up to league %(league)s!")
MOVED_DOWN = gettext_noop(
    "You have moved down to league %(league)s. Beat %(computer)s on four days, and you are back."
)


class CloseWeeks(jobs.Task):
    """Takes a batch of players at a time. It also sees to wins on a deal that had no times yet."""

    name = "league-weeks"
    queue = jobs.Queue.CHORES
    check_every_s = 10
    needs_steady_clock = True

    def due(self) -> list[str]:
        return [""] if _waiting(weeks.first_open(), 1) else []

    def work(self, argument: str) -> tuple[date, list[int]]:
        first_open = weeks.first_open()
        batch = _waiting(first_open, PLAYERS_AT_ONCE)
        played = [each for career in weeks.careers_of(batch).values() for each in career.played]
        for deal in {each.untimed_deal for each in played if each.untimed_deal}:
            solutions.work_out_times(deal)
        return first_open, batch

    def store(self, argument: str, result: tuple[date, list[int]]) -> None:
        first_open = min(result[0], weeks.first_open())  # The clock may have been set meanwhile.
        batch = list(locked(Player.objects.filter(pk__in=result[1])).values_list("pk", flat=True))
        _reopen(batch)
        careers = weeks.careers_of(batch)
        for career in careers.values():
            _store_moves(career, first_open)
        timed = [pk for pk in batch if not any(day.untimed_deal for day in careers[pk].played)]
        Rung.objects.filter(pk__in=timed).update(checked=first_open)
        if tables.store_rows(careers.values()):
            hub.publish_from_thread(STANDINGS_CHANGED, None)
        if len(result[1]) == PLAYERS_AT_ONCE:
            jobs.enqueue(CloseWeeks, argument, turn=0)  # Behind whatever is waiting.


def _waiting(first_open: date, most: int) -> list[int]:
    """Two ranges, since "other than" would read every row."""
    ids, monday = Rung.objects.values_list("pk", flat=True), weeks.monday_of(days.today())
    behind = list(ids.filter(checked__lt=first_open)[:most])
    return behind or list(ids.filter(checked__gt=monday)[:most])


def _reopen(batch: list[int]) -> None:
    """Takes back a week that was closed while the clock was ahead."""
    early = Rung.objects.filter(pk__in=batch, since__gt=weeks.monday_of(days.today()))
    for rung in early.select_related("player"):
        if rung.former:
            rung.league, rung.former, rung.since = rung.former, None, rung.since - WEEK
            rung.save()
            drop_news(rung.player)


def drop_news(player: Player) -> None:
    """Of a move that no longer holds. Needs their lock."""
    row = Player.objects.filter(pk=player.pk)
    waiting = row.values_list("notices", flat=True).first() or []
    player.notices = [each for each in waiting if each["text"] not in (MOVED_UP, MOVED_DOWN)]
    if player.notices != waiting:
        row.update(notices=player.notices)


def catch_up(player_id: int) -> Rung:
    """Before a change to their attempts, which `tables.refresh` must follow. Needs their lock."""
    career = weeks.careers_of([player_id])[player_id]
    _store_moves(career, weeks.first_open())
    return career.rung


def _store_moves(career: Career, first_open: date) -> None:
    rung, before = career.rung, career.rung.league
    closed = [week for week in career.weeks() if week.monday < first_open]
    if not closed or any(day.untimed_deal for week in closed for day in week.played):
        return
    last = closed[-1]
    rung.league, rung.former, rung.since = last.leads_to, last.league, last.monday + WEEK
    rung.checked = UNCHECKED
    rung.save()
    if rung.league != before:
        drop_news(Player(pk=rung.pk))
        values = {"league": str(rung.league), "computer": COMPUTERS[rung.league].name}
        if rung.league > before:
            notices.leave(rung.pk, MOVED_UP, **values, promoted="yes")  # See parts/notices.html.
        else:
            notices.leave(rung.pk, MOVED_DOWN, **values)
