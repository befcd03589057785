"""Draws the leagues' page once for all viewers, for a page and for a push."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import cache, partial
from math import ceil
from typing import NamedTuple

from django.utils import translation
from django.utils.safestring import mark_safe

from game.computers import COMPUTERS, Times
from game.dealing import solutions
from leaderboard.dailies import days
from leaderboard.leagues import rule, tables, weeks
from leaderboard.leagues.models import LeagueRow
from leaderboard.leagues.weeks import Progress
from leaderboard.models import Daily
from leaderboard.ranking.lists import LongList, Page, table_around
from leaderboard.ranking.live import Keeping
from leaderboard.ranking.standings import PAGE_SIZE, page_number
from leaderboard.ranking.tallies import STANDINGS_CHANGED, TOTALS_CHANGED
from players.models import Player
from players.sockets import LiveSocket
from realtime.live import RANK, Drawing, Regions, SharedRows, fragment
from storage import sql


class Line(NamedTuple):
    name: str
    beaten: int
    points: int


class _Own(NamedTuple):
    league: int
    line: Line | None  # None for one who is hidden, or a stranger.
    summary: str


class Table:
    """One page of one league's table."""

    def __init__(self, monday: date, league: int, page: int) -> None:
        self._ranks, self._language = tables.Ranks(monday, league), translation.get_language()
        pages = max(1, ceil(self._ranks.total / PAGE_SIZE))
        page = min(page, pages)
        rows = LeagueRow.objects.filter(week=monday, league=league)
        rows = rows.order_by("-beaten", "-points", "player")
        found = rows.values_list("player", "player__name", "beaten", "points")
        start = (page - 1) * PAGE_SIZE
        lines = {row[0]: Line(*row[1:]) for row in found[start : start + PAGE_SIZE]}
        self._rows = SharedRows({n: self._row(line, is_own=False) for n, line in lines.items()})
        self._table = cache(
            partial(table_around, self._language, Page("league", page), page < pages)
        )

    def drawn_for(self, viewer: int, own: Line | None) -> str:
        row = self._row(own, is_own=True) if own else None
        return self._rows.drawn_for(viewer, row, self._table(bool(own or self._rows)))

    def _row(self, line: Line, *, is_own: bool) -> tuple[int, str]:
        rank = self._ranks.of(line.beaten, line.points)
        shown = {"name": line.name, "games": line.beaten, "figure": line.points, "rank": RANK}
        shown |= {"is_own": is_own, "is_league": True}
        return rank, fragment("leaderboard/list_row.html", self._language, **shown)


class Leagues:
    """Takes a few queries, and two more for each league that has a viewer."""

    def __init__(self, page: int, viewers: Collection[int]) -> None:
        self._page, self._today = page, days.today()
        self._monday = weeks.monday_of(self._today)
        self._times: Times | None = None
        self._own: dict[int, _Own] = {}
        self.update(viewers, ())

    def update(self, viewers: Collection[int], changed: Collection[int]) -> None:
        """Reads the tables again, but the weeks only of viewers who are new or have `changed`."""
        daily = sql.first(Daily.objects, "day = %s", self._today)
        times = solutions.times_of(daily.deal) if daily else None
        kept = self._own if times == self._times else {}
        self._times, self._table = times, cache(partial(Table, self._monday, page=self._page))
        self._own = {n: own for n, own in kept.items() if n in viewers and n not in changed}
        new = [each for each in viewers if each not in self._own]
        listed = Player.objects.filter(pk__in=new, is_unlisted=False, is_banned=False)
        names = dict(listed.values_list("pk", "name"))
        for viewer, career in weeks.careers_of(new, self._monday).items():
            week, name = career.week(self._monday), names.get(viewer)
            line = Line(name, len(week.beaten), week.points) if name else None
            self._own[viewer] = _Own(week.league, line, self._summary(week, is_hidden=not name))

    def regions_for(self, viewer: int) -> Regions:
        if (own := self._own.get(viewer)) is None:
            week = Progress(self._monday, rule.FIRST)
            own = _Own(week.league, None, self._summary(week, is_hidden=False))
        return {"league": own.summary, "list": self._table(own.league).drawn_for(viewer, own.line)}

    def _summary(self, week: Progress, *, is_hidden: bool) -> str:
        marks = _marks(week, self._today)
        return fragment(
            "leaderboard/league_summary.html",
            translation.get_language(),
            computer=week.computer,
            ladder=tuple(COMPUTERS),
            ms=self._times and self._times.of(week.league),
            medal_times=self._times,
            marks=marks,
            today=self._today,
            todays_mark=marks[self._today.weekday()][1],
            beaten=len(week.beaten),
            can_move_up=week.can_move_up,
            leads_to=week.leads_to,
            is_hidden=is_hidden,
        )


def _marks(week: Progress, today: date) -> tuple[tuple[date, str], ...]:
    marks = {day: "coming" if day > today else "open" if day == today else "" for day in week.dates}
    for each in week.played:
        marks[each.day] = "playing" if each.is_running else "played"
    return tuple((marks | dict.fromkeys(week.beaten, "beaten")).items())


def context(page: int, viewer: Player | None) -> dict[str, object]:
    regions = Leagues(page, [viewer.pk] if viewer else []).regions_for(viewer.pk if viewer else 0)
    return {"page": page} | {name: mark_safe(html) for name, html in regions.items()}


class _Watched(Keeping[Leagues]):
    threads, usual_pause_s = LongList.threads, LongList.usual_pause_s
    topics, shows_unfinished = (STANDINGS_CHANGED, TOTALS_CHANGED), True

    def __init__(self, language: str, page: int) -> None:
        super().__init__(language, key=page)
        self._page = page

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        until, viewers = days.next_change(), self.viewers(watchers)
        leagues = self.news.apply(
            lambda: Leagues(self._page, viewers),
            lambda leagues, changed: leagues.update(viewers, changed),
            until,
        )
        regions = {each: leagues.regions_for(each.player_id or 0) for each in watchers}
        return Drawing(regions, self.topics, until)


class LeagueSocket(LiveSocket):
    async def find_subject(self) -> _Watched:
        return _Watched(self.language, page_number(self.query))
