"""A club's tables, for its page and its pushes."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from django.template.loader import render_to_string

from leaderboard import days, tallies
from leaderboard.attempts import RANKED_MODE
from leaderboard.clubs.models import Club, Member
from leaderboard.feed import Regions, Watcher, feed
from leaderboard.models import SCORED, Attempt
from realtime.database import in_thread
from realtime.presence import presence


class Line(NamedTuple):
    member: Member
    today: Attempt | None
    is_playing: bool
    points: int
    wins: int
    ms: int


def tables(members: list[Member]) -> dict[str, object]:
    today, playing = days.today(), presence.players(RANKED_MODE)
    players = [member.player_id for member in members]
    wins = defaultdict(list)
    for win in Attempt.objects.filter(
        SCORED, player__in=players, daily__gte=days.week_around(today)[0]
    ):
        wins[win.player_id].append(win)
    lines = [
        Line(
            member,
            next((win for win in wins[member.player_id] if win.daily_id == today), None),
            member.player_id in playing,
            *tallies.total(wins[member.player_id]),
        )
        for member in members
    ]
    return {
        "finished": sorted(filter(lambda line: line.today, lines), key=_daily_order),
        "waiting": sorted(
            (line for line in lines if not line.today), key=lambda line: not line.is_playing
        ),
        "week": sorted(
            (line for line in lines if line.wins), key=lambda line: (-line.points, line.ms)
        ),
    }


def _daily_order(line: Line) -> tuple[object, ...]:
    assert line.today
    return line.today.ms, line.today.moves, line.today.finished_at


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
        known, self._playing = (
            self._playing,
            (self._members or set()) & presence.players(RANKED_MODE),
        )
        return self._playing != known
