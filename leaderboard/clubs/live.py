"""A club's tables, for its page and its pushes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from operator import attrgetter
from typing import NamedTuple, Self

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import escape

from leaderboard.clubs.models import Club, Member
from leaderboard.dailies import days
from leaderboard.dailies.attempts import RANKED_MODE
from leaderboard.dailies.streaks import wins_among
from leaderboard.models import SCORED, Attempt, Win
from leaderboard.ranking import tallies
from leaderboard.ranking.feed import Watcher, feed
from leaderboard.ranking.standings import Order, asks_for_confirmed
from realtime.presence import presence
from realtime.pushes import Regions, fragment
from storage.threads import in_thread

_DAILY_ORDER = attrgetter(*(f"result.{column}" for column in Order.TIME.columns))


class Line(NamedTuple):
    member: Member
    result: Win | None
    is_playing: bool
    points: int
    wins: int
    ms: int


def tables(members: list[Member], *, only_confirmed: bool) -> dict[str, object]:
    today = days.today()
    monday = days.week_around(today)[0]
    last_monday = monday - 7 * days.ONE_DAY
    players = [member.player_id for member in members]
    wins = wins_among(Attempt.objects.filter(SCORED, player__in=players, daily__gte=last_monday))
    lines = _lines(members, [win for win in wins if win.daily_id >= monday], today)
    yesterday = _lines(members, wins, today - days.ONE_DAY)
    last_week = _lines(members, [win for win in wins if win.daily_id < monday], today)
    finished = _by_result(lines)
    if only_confirmed:
        finished = [line for line in finished if line.result and line.result.is_confirmed]
    return {
        "only_confirmed": only_confirmed,
        "finished": finished,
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
    return sorted((line for line in lines if line.result), key=_DAILY_ORDER)


def _by_points(lines: list[Line]) -> list[Line]:
    return sorted((line for line in lines if line.wins), key=lambda line: (-line.points, line.ms))


class Subject(NamedTuple):
    club: Club
    only_confirmed: bool


class ClubSocket(Watcher):
    subject: Subject

    async def find_subject(self) -> Subject | None:
        key = self.scope["url_route"]["kwargs"]["key"]
        own = Club.objects.filter(key=key, members__player=self.viewer)
        self.members: Collection[int] = ()
        self._playing: frozenset[int] = frozenset()
        self._midnight = days.opens_at(days.today() + days.ONE_DAY)
        if not self.viewer or (club := await in_thread(own.first)) is None:
            return None
        self.listen(club.topic, lambda _: feed.redraw({self}))
        return Subject(club, asks_for_confirmed(self.query))

    def draw(self, audience: Sequence[Self]) -> dict[Self, Regions]:
        members = {each.player_id: each for each in self.subject.club.members.all()}
        for watcher in audience:
            watcher.members = members.keys()  # First, so that no win falls between the two reads.
        club, listed = Club.objects.filter(pk=self.subject.club.pk).first(), list(members.values())
        context = tables(listed, only_confirmed=self.subject.only_confirmed) | {"members": listed}
        return {
            watcher: watcher.regions(club, context | {"me": me, "is_owner": me == listed[0]})
            for watcher in audience
            if club and (me := members.get(watcher.viewer or 0))
        }

    def regions(self, club: Club, context: dict[str, object]) -> Regions:
        regions: Regions = {"club-name": escape(club.name)}
        if "settings" in self.query:
            html = render_to_string("clubs/members.html", context | {"club": club})
            return regions | {"club-members": html}
        link = dict(self.scope["headers"])[b"origin"].decode("latin-1") + club.invitation_path
        return regions | {
            "club-tables": render_to_string("clubs/tables.html", context),
            "club-invitation": fragment("parts/invitation.html", self.language, link=link),
        }

    def cares_about(self, player_id: int) -> bool:
        return player_id in self.members

    def has_news(self) -> bool:
        if timezone.now() >= self._midnight:
            self._midnight = days.opens_at(days.today() + days.ONE_DAY)
            return True
        known = self._playing
        self._playing = presence.players(RANKED_MODE).intersection(self.members)
        return self._playing != known
