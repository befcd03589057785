"""A club's day in a few rows, for the daily's start screen and its result."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime
from functools import partial
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.safestring import mark_safe

from game.play.modes import Feed
from leaderboard.clubs.models import Club, club_topic
from leaderboard.dailies import days
from leaderboard.models import EXTRAS, RESULTS, Standing
from leaderboard.ranking.live import ResultList
from leaderboard.ranking.tallies import STANDINGS_CHANGED
from players.models import Player
from players.sockets import LiveSocket
from realtime.live import Drawing, fragment
from storage import sql
from storage.threads import in_thread

MOST_ROWS = 3
OFFERED_FROM_DAYS = 3

# Written out, since every member asks at midnight and again on winning.
_MEMBERS = """
    SELECT club.id, club.key, club.name, member.player_id, member.nickname,
        attempt.standing, attempt.ms, attempt.moves, attempt.finished_at
    FROM leaderboard_member member
    JOIN leaderboard_club club ON club.id = member.club_id
    JOIN players_player player ON player.id = member.player_id AND NOT player.is_banned
    LEFT JOIN leaderboard_attempt attempt ON attempt.player_id = member.player_id
        AND attempt.daily_id = %s AND attempt.standing NOT IN (%s, %s, %s)
    WHERE member.club_id IN ({clubs})
    ORDER BY member.id
"""


class _Entry(NamedTuple):
    """A member, and their attempt once it is over."""

    player_id: int
    nickname: str
    standing: str | None
    ms: int
    moves: int
    finished_at: datetime


class Row(NamedTuple):
    player_id: int
    name: str
    place: int | None = None  # Of a win that counts.
    ms: int | None = None
    standing: str | None = None  # Of an attempt with no place.


class ClubDay(NamedTuple):
    club_id: int
    key: str
    name: str
    day: date
    members: frozenset[int]
    rows: list[Row]  # Of those who have played, best first.

    def drawn_for(self, viewer: int) -> str:
        """The leaders or, from further down, the leader, the one just ahead and the viewer."""
        own = next((at for at, row in enumerate(self.rows) if row.player_id == viewer), None)
        shown = self.rows[:MOST_ROWS]
        if own is not None and own >= MOST_ROWS:
            shown = [self.rows[0], *self.rows[own - 1 : own + 1]]
        html = fragment(
            "clubs/today_table.html",
            translation.get_language(),
            key=self.key,
            name=self.name,
            rows=tuple(shown),
            others=len(self.rows) - len(shown),
            to_beat=shown[0].ms if shown and own is None else None,
            viewer=None if own is None else viewer,
        )
        return mark_safe(html)


def context(player: Player | None, day: date, days_played: int) -> dict[str, object]:
    """For clubs/today.html and the offer of a club. It takes one query, and only for a member.

    `streaks.habit_of` has `days_played`.
    """
    if player is None or player.is_banned:
        return {}
    if not player.is_in_a_club:
        return {"offers_club": days_played >= OFFERED_FROM_DAYS}
    club_day = None if days.is_closed(day) else liveliest(player, day)
    return {"club_day": club_day, "club_rows": club_day.drawn_for(player.pk)} if club_day else {}


def liveliest(player: Player, day: date) -> ClubDay | None:
    """Of the player's clubs, the one in which most have played, and then the largest."""
    found = _read(day, "SELECT club_id FROM leaderboard_member WHERE player_id = %s", player.pk)
    own = [each for each in found if player.pk in each.members]
    return max(own, key=lambda each: (len(each.rows), len(each.members)), default=None)


def _read(day: date, clubs: str, argument: int) -> list[ClubDay]:
    entries = defaultdict(list)
    statement = _MEMBERS.format(clubs=clubs)
    for club_id, key, name, *entry in sql.fetch(
        statement, day, *EXTRAS, Standing.PLAYING, argument
    ):
        entries[club_id, key, name].append(_Entry(*entry))
    return [
        ClubDay(*club, day, frozenset(each.player_id for each in members), _in_order(members))
        for club, members in entries.items()
    ]


def _in_order(members: list[_Entry]) -> list[Row]:
    winners = [each for each in members if each.standing in RESULTS]
    winners.sort(key=lambda each: (each.ms, each.moves, each.finished_at))
    others = [each for each in members if each.standing and each.standing not in RESULTS]
    placed = [Row(each.player_id, each.nickname, at, each.ms) for at, each in enumerate(winners, 1)]
    return placed + [Row(each.player_id, each.nickname, standing=each.standing) for each in others]


class _Watched(ResultList):
    def __init__(self, language: str, club_id: int, day: date) -> None:
        super().__init__(language, key=(club_id, day))
        self._club_id, self._day = club_id, day
        self.topics = [club_topic(club_id), STANDINGS_CHANGED]
        self._members: Collection[int] | None = None

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        self._members = None  # Until they are read, anybody's result may matter.
        found = next(iter(_read(self._day, "%s", self._club_id)), None)
        self._members = found.members if found else ()
        viewers = {each: each.player_id or 0 for each in watchers}
        outsiders = [each for each in watchers if viewers[each] not in self._members]
        regions = {
            each: {"club-today": found.drawn_for(viewer) if found and each not in outsiders else ""}
            for each, viewer in viewers.items()
        }
        return Drawing(regions, self.topics, dismissed=outsiders)

    def hear(self, topic: str, payload: Any) -> None:
        members = self._members
        if topic != STANDINGS_CHANGED or payload is None or members is None or payload in members:
            super().hear(topic, payload)


def feed(player: Player, day: date) -> Feed | None:
    """A member's club on a result, while the day is open."""
    is_shown = player.is_in_a_club and not (player.is_banned or days.is_closed(day))
    if not (found := is_shown and liveliest(player, day)):
        return None
    subject = partial(_Watched, club_id=found.club_id, day=day)
    return Feed(subject, {"club-today": found.drawn_for(player.pk)})


class ClubDaySocket(LiveSocket):
    async def find_subject(self) -> _Watched | None:
        own = Club.objects.filter(key=self.route["key"], members__player=self.player_id)
        if not self.player_id or (club := await in_thread(own.first)) is None:
            return None
        return _Watched(self.language, club.pk, self.route["day"])
