"""A club's tables for any period, and what each page shows of them, the same for a push."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Min, QuerySet

from leaderboard.clubs import history, names
from leaderboard.clubs.events import RoomsClub
from leaderboard.clubs.models import Club, Placing
from leaderboard.dailies import attempts, days
from leaderboard.dailies.days import Period, Span
from leaderboard.dailies.streaks import wins_among
from leaderboard.models import Attempt, Win
from races.names import names_in
from races.tournaments import table
from races.tournaments.models import PLAYED_OUT, Tournament

MOST_CHAMPIONS = 5
WINNERS_A_PAGE = 26

Context = dict[str, object]


class TableRow(NamedTuple):
    player_id: int | None
    name: str  # Empty for a deleted player.
    placing: Placing | None = None
    result: Win | None = None
    is_playing: bool = False


class Tables:
    """One club's tables, with its members as they are now. Each page's method gives its context."""

    def __init__(self, club: Club) -> None:
        self.club = club
        self.members = list(club.members.all())
        self.owner = min(self.members, key=lambda each: not each.is_chosen_owner, default=None)
        self.nicknames = {member.player_id: member.nickname for member in self.members}

    def front_page(self, *, only_confirmed: bool) -> Context:
        today, week = (Period.around(span, days.today()) for span in (Span.DAY, Span.WEEK))
        return self._day(today.first, only_confirmed=only_confirmed) | {
            "only_confirmed": only_confirmed,
            "members": self.members,
            "owner": self.owner,
            "ranked": self._ranked(week),
            "won_yesterday": self._winner(today.before),
            "won_last_week": self._winner(week.before),
        }

    def first_shown(self, span: Span) -> Period:
        """The front page has today and this week, so the one before, if the club is that old."""
        current = Period.around(span, days.today())
        return current.before if span != Span.MONTH and self._goes_back_before(current) else current

    def period_page(self, period: Period) -> Context:
        earlier = period.before if self._goes_back_before(period) else None
        context: Context = {"period": period, "route": f"club_{period.span}", "earlier": earlier}
        if period.span == Span.DAY:
            return context | self._day(period.first)
        return context | {"ranked": self._ranked(period), "is_closed": days.is_closed(period.last)}

    def hall_of_fame(self, page: int) -> Context:
        start, end = (page - 1) * WINNERS_A_PAGE, page * WINNERS_A_PAGE
        weeks = self._weekly_winners()
        finished = Tournament.objects.filter(PLAYED_OUT, club_event__club=self.club)
        tournaments = finished.order_by("-finished_at")
        club = RoomsClub(self.club.pk)  # Given, since only members read this page.
        return {
            "tournaments": [
                (each, table.winners(each, names_in(each, club=club)))
                for each in tournaments[start:end]
            ],
            "champions": _champions(weeks) if page == 1 and len(weeks) > 1 else [],
            "weeks": weeks[start:end],
            "page": page,
            "has_more": len(weeks) > end or tournaments[end:].exists(),
        }

    def settings_page(self) -> Context:
        former = names.former_members(self.club)
        return {"members": self.members, "owner": self.owner, "former_members": former}

    def _day(self, day: date, *, only_confirmed: bool = False) -> Context:
        """Today's table has every member, and an earlier one only those who played."""
        is_today = day == days.today()
        playing = attempts.playing(day).intersection(self.nicknames)
        placings = self._placings(Period.around(Span.DAY, day), playing)
        winners = _in_order(placings)
        won = Attempt.objects.filter(daily=day, player__in=[p.player_id for p in winners])
        results = {(win.player_id, win.ms): win for win in wins_among(won)}
        finished = [
            row._replace(result=results.get((each.player_id or 0, each.ms)))
            for each, row in zip(winners, self._rows(winners), strict=True)
        ]
        if only_confirmed:
            finished = [row for row in finished if row.result and row.result.is_confirmed]
        unplaced = sorted(
            (p for p in placings if not p.wins), key=attrgetter("cards_left", "tiebreak")
        )
        listed = {each.player_id for each in placings}
        waiting = [
            TableRow(player, name, is_playing=player in playing)
            for player, name in self.nicknames.items()
            if player not in listed and (is_today or player in playing)
        ]
        others = [*self._rows(unplaced), *waiting]
        return {"finished": finished, "others": sorted(others, key=lambda row: not row.is_playing)}

    def _ranked(self, period: Period) -> list[TableRow]:
        """The members with a win in the period, best first."""
        playing = self.nicknames.keys()  # So that no cards are counted.
        return self._rows(_in_order(self._placings(period, playing)))

    def _winner(self, period: Period) -> list[TableRow]:
        """Nobody until the period has closed, since a game begun in it can still win it."""
        return self._ranked(period)[:1] if days.is_closed(period.last) else []

    def _weekly_winners(self) -> list[TableRow]:
        """The winner of each closed week, the latest first."""
        closed = days.last_closed()
        fresh = history.unstored_through(self.members, closed, [Span.WEEK])
        stored = self._stored(Span.WEEK).filter(first__lte=closed - 6 * days.ONE_DAY)
        latest_first = sorted(_joined(stored, fresh), key=attrgetter("first"), reverse=True)
        weeks = (_in_order(list(week)) for _, week in groupby(latest_first, attrgetter("first")))
        return self._rows([week[0] for week in weeks if week])

    def _goes_back_before(self, period: Period) -> bool:
        stored = self.club.placings.filter(span=period.span).aggregate(first=Min("first"))["first"]
        unstored = min((member.stored_through for member in self.members), default=period.last)
        return bool(stored and stored < period.first) or unstored < period.before.last

    def _placings(self, period: Period, playing: Collection[int]) -> list[Placing]:
        fresh = history.unstored_in(self.members, [period], playing=playing)
        if period.last >= days.today():
            return fresh
        return _joined(self._stored(period.span).filter(first=period.first), fresh)

    def _stored(self, span: Span) -> QuerySet[Placing]:
        return self.club.placings.filter(span=span)

    def _rows(self, placings: list[Placing]) -> list[TableRow]:
        named = names.of_placings(self.club.pk, placings, self.nicknames)
        return [TableRow(p.player_id, name, p) for p, name in zip(placings, named, strict=True)]


def _champions(winners: list[TableRow]) -> list[tuple[TableRow, int]]:
    """Those who have won most often, and how often. The latest winner goes first in a tie."""
    counts = Counter(TableRow(row.player_id, row.name) for row in winners if row.player_id)
    return counts.most_common(MOST_CHAMPIONS)


def _joined(stored: QuerySet[Placing], fresh: list[Placing]) -> list[Placing]:
    """Without duplicates: a job may have stored the fresh ones since the members were read."""
    known = {(each.player_id, each.first) for each in stored}
    return [*stored, *(each for each in fresh if (each.player_id, each.first) not in known)]


def _in_order(placings: list[Placing]) -> list[Placing]:
    def order(each: Placing) -> tuple[int, ...]:
        return (0 if each.span == Span.DAY else -each.points, each.ms, each.moves, each.tiebreak)

    return sorted((each for each in placings if each.wins), key=order)
