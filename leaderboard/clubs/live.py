"""A club's tables, for its page and its pushes."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from operator import attrgetter
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils import timezone

from leaderboard.clubs.models import Club, Member
from leaderboard.dailies import days
from leaderboard.dailies.attempts import RANKED_MODE
from leaderboard.dailies.streaks import wins_among
from leaderboard.models import SCORED, Attempt, Win
from leaderboard.ranking import tallies
from leaderboard.ranking.feed import Watcher, feed
from leaderboard.ranking.standings import Order
from realtime.presence import presence
from realtime.pushes import Regions
from storage.threads import in_thread


class Line(NamedTuple):
    member: Member
    result: Win | None
    is_playing: bool
    points: int
    wins: int
    ms: int


def tables(members: list[Member]) -> dict[str, object]:
    today = days.today()
    monday = days.week_around(today)[0]
    last_monday = monday - 7 * days.ONE_DAY
    players = [member.player_id for member in members]
    wins = wins_among(Attempt.objects.filter(SCORED, player__in=players, daily__gte=last_monday))
    lines = _lines(members, [win for win in wins if win.daily_id >= monday], today)
    yesterday = _lines(members, wins, today - days.ONE_DAY)
    last_week = _lines(members, [win for win in wins if win.daily_id < monday], today)
    return {
        "finished": _by_result(lines),
        "waiting": sorted(
            (line for line in lines if not line.result), key=lambda line: not line.is_playing
        ),
        "week": _by_points(lines),
        "won_yesterday": _by_result(yesterday)[:1],
        "won_last_week": _by_points(last_week)[:1],
    }


def _lines(members: list[Member], wins: list[Win], day: date) -> list[Line]:
    playing, own = presence.players(RANKED_MODE), defaultdict(list)
    for win in wins:
        own[win.player_id].append(win)
    return [
        Line(
            member,
            next((win for win in own[member.player_id] if win.daily_id == day), None),
            member.player_id in playing,
            *tallies.total(own[member.player_id]),
        )
        for member in members
    ]


def _by_result(lines: list[Line]) -> list[Line]:
    return sorted((line for line in lines if line.result), key=_daily_order)


def _by_points(lines: list[Line]) -> list[Line]:
    return sorted((line for line in lines if line.wins), key=lambda line: (-line.points, line.ms))


def _daily_order(line: Line) -> Any:
    return attrgetter(*Order.TIME.columns)(line.result)


@dataclass(frozen=True)
class ClubTables:
    club_id: int

    def draw(self, viewers: Collection[int | None]) -> dict[int | None, Regions]:
        members = list(Member.objects.filter(club=self.club_id))
        context = tables(members)
        return {
            each.player_id: {
                "club-tables": render_to_string("clubs/tables.html", context | {"me": each})
            }
            for each in members
            if each.player_id in viewers
        }


class ClubSocket(Watcher):
    async def find_subject(self) -> ClubTables | None:
        own = Club.objects.filter(
            key=self.scope["url_route"]["kwargs"]["key"], members__player=self.viewer
        )
        self._club = await in_thread(own.first) if self.viewer else None
        if self._club is None:
            return None
        self._members: set[int] | None = None
        self._playing: set[int] = set()
        self._midnight = days.opens_at(days.today() + days.ONE_DAY)
        self.listen(self._club.topic, self._members_changed)
        return ClubTables(self._club.pk)

    def _members_changed(self, _payload: object) -> None:
        self._members = None
        feed.redraw({self})

    def prepare(self) -> None:
        if self._members is None:
            self._members = set(
                Member.objects.filter(club=self._club).values_list("player", flat=True)
            )

    def cares_about(self, player_id: int) -> bool:
        return self._members is None or player_id in self._members

    def has_news(self) -> bool:
        if timezone.now() >= self._midnight:
            self._midnight = days.opens_at(days.today() + days.ONE_DAY)
            return True
        known, self._playing = (
            self._playing,
            (self._members or set()) & presence.players(RANKED_MODE),
        )
        return self._playing != known
