"""Draws a day's standings once for all viewers, for a page and for a push, and paces the pushes."""

import asyncio
from collections.abc import Collection, Sequence
from datetime import date
from functools import cache, partial
from time import monotonic
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.safestring import mark_safe

from leaderboard.dailies import attempts, days
from leaderboard.dailies.days import Period, Span
from leaderboard.models import EXTRAS, Attempt, Standing
from leaderboard.ranking.standings import Listing, Ranking, Row
from leaderboard.ranking.tallies import STANDINGS_CHANGED
from players.models import Player
from players.names import looks_generated
from players.preferences import LEVELS
from players.sockets import LiveSocket
from realtime.live import Drawing, Regions, Subject, fragment
from realtime.presence import TOPIC as PRESENCE_CHANGED

TOPICS = (STANDINGS_CHANGED, PRESENCE_CHANGED)
# Results that arrive within this long of a push share the next one.
PAUSE_S = 0.5
# Each push costs a write to every watcher, so a crowd gets fewer, but each within a second.
CROWD, CROWDED_PAUSE_S = 100, 0.8
# At midnight the count of players changes all the time, with thousands watching it.
PRESENCE_PAUSE_S_PER_WATCHER = 0.002
FEW_PROVISIONAL = 3  # A page with more folds them away.
# Stand in for what is filled in afterwards. No name can hold them, since names are escaped.
ROWS, RANK = mark_safe("<!--rows-->"), mark_safe("<!--rank-->")


class Own(NamedTuple):
    """All that leaderboard/unranked.html needs to know of a player."""

    standing: str = ""
    is_won: bool = False
    is_banned: bool = False
    keeps_streak: bool = False  # By this attempt, or by playing on.
    is_relaxed: bool = False


_NOT_BEGUN = Own()
_RANKED = Own(Standing.RANKED, is_won=True, keeps_streak=True)


class Table:
    """Queries and draws once for any number of viewers; only their own rows differ.

    A row of one's own that is on another page has a region to itself. Nearly every win changes
    its rank, and few change the page.
    """

    def __init__(self, listing: Listing, viewers: Collection[int]) -> None:
        ranking = Ranking(listing)
        self.own_rows, bands = ranking.rows_of(viewers)[0], ranking.bands
        self._listing, self._language = listing, translation.get_language()
        confirmed, provisional = ranking.page()
        is_too_long = listing.is_brief and len(confirmed + provisional) > listing.size
        self._folded = provisional if is_too_long or len(provisional) > FEW_PROVISIONAL else []
        self._rows = _in_place(confirmed + ([] if self._folded else provisional))
        self._on_page = {row.result.player_id for row in self._rows}
        # Those of this page's provisional rows, which on the last page may come after all others.
        first = (listing.page - 1) * listing.size + 1
        self._ranks = range(first, first + len(confirmed) + (listing.page == bands.pages))
        total = bands.total + bands.provisional
        paging = {"listing": listing, "total": total, "pages": bands.pages}
        self._pages = fragment("leaderboard/pages.html", self._language, **paging)
        self._row = cache(partial(_row, self._language, days.is_closed(listing.day)))
        self._for_anyone = self._draw(self._rows, None)
        self._fold_for_anyone = self._fold(self._folded)
        # A brief listing is a part of some other page, and has no notes.
        self._own = None if listing.is_brief else _own(listing.day, viewers, self.own_rows)
        self._notes = cache(partial(_notes, listing, total > 0))

    def regions_for(self, viewer: int | None) -> Regions:
        regions = {
            "standings": self._for_anyone,
            "own-standing": "",
            "provisional": self._fold_for_anyone,
            "standings-pages": self._pages,
        }
        own = self.own_rows.get(viewer or 0)
        if viewer in self._on_page:
            regions["standings"] = self._draw(self._rows, viewer)
        elif own and not own.result.is_confirmed and own.rank in self._ranks:
            regions["standings"] = self._draw(_in_place([*self._rows, own]), viewer)
            if own in self._folded:
                regions["provisional"] = self._fold([row for row in self._folded if row != own])
        elif own:
            regions["own-standing"] = self._draw([own], viewer, is_apart=True)
        if self._own is not None:
            regions |= self._notes(self._own.get(viewer or 0, _NOT_BEGUN))
        return regions

    def _draw(self, rows: list[Row], viewer: int | None, *, is_apart: bool = False) -> str:
        drawn = "".join(self._row(row, row.result.player_id == viewer) for row in rows)
        context = {"rows": drawn and ROWS, "is_apart": is_apart, "has_fold": bool(self._folded)}
        context["is_filtered"] = self._listing.is_filtered
        return fragment("leaderboard/table.html", self._language, **context).replace(ROWS, drawn)

    def _fold(self, rows: list[Row]) -> str:
        if not (shown := rows[: self._listing.size]):
            return ""
        context = {"count": len(shown), "has_more": len(self._folded) > self._listing.size}
        fold = fragment("leaderboard/snippets.html#fold", self._language, rows=ROWS, **context)
        return fold.replace(ROWS, self._draw(shown, None))


def _in_place(rows: list[Row]) -> list[Row]:
    """A provisional row stands just above the one whose rank it would have."""
    return sorted(rows, key=lambda row: (row.rank, row.result.is_confirmed))


def playing_now(language: str | None) -> str:
    count = len(attempts.playing(days.today()))
    if not count:
        return ""
    return fragment("leaderboard/snippets.html#playing_now", language, count=count)


def context(listing: Listing, viewer: Player | None) -> dict[str, Any]:
    """For a page about the listing's day, which includes leaderboard/live.html."""
    table = Table(listing, [viewer.pk] if viewer else [])
    regions = table.regions_for(viewer.pk if viewer else None)
    return days.context(listing.day) | {
        "listing": listing,
        "level": LEVELS[days.level_of(listing.day)],
        "table": {name.replace("-", "_"): mark_safe(html) for name, html in regions.items()},
        "playing_now": mark_safe(playing_now(translation.get_language())),
    }


def _own(day: date, viewers: Collection[int], ranked: Collection[int]) -> dict[int, Own]:
    """By viewer. One query for any number, and none if all of them are `ranked`."""
    own = dict.fromkeys(ranked, _RANKED)
    if others := [viewer for viewer in viewers if viewer not in ranked]:
        played = Attempt.objects.filter(daily=day, player__in=others)
        columns = ("player", "standing", "finished_at", "player__is_banned", "game__is_relaxed")
        rows = list(played.values_list(*columns))
        in_time = {player for player, _, at, *_rest in rows if at and at < days.closes_at(day)}
        for player, standing, won_at, is_banned, is_relaxed in rows:
            if standing not in EXTRAS:
                own[player] = Own(standing, bool(won_at), is_banned, player in in_time, is_relaxed)
    return own


def _notes(listing: Listing, has_results: bool, own: Own) -> Regions:
    """The links and remarks around the table."""
    language, day = translation.get_language(), Period.around(Span.DAY, listing.day)
    links = {"listing": listing, "earlier": day.earlier, "later": day.later}
    context = days.context(listing.day) | {"has_results": has_results, "own": own}
    return {
        "day-links": fragment("leaderboard/snippets.html#day_links", language, **links),
        "own-note": fragment("leaderboard/unranked.html", language, **context),
        "day-choices": fragment("leaderboard/day_choices.html", language, **context),
    }


def _row(language: str | None, has_replay: bool, row: Row, is_own: bool) -> str:
    result = row.result
    context = {"result": result, "is_own": is_own, "has_replay": has_replay, "rank": RANK}
    context["can_report"] = not (is_own or looks_generated(result.name))
    context["is_provisional"] = not result.is_confirmed
    html = fragment("leaderboard/row.html", language, name=result.name, **context)
    return html.replace(RANK, str(row.rank))


class ResultList(Subject[LiveSocket]):
    """Sets the pace for the standings and the clubs' tables, by their watchers taken together."""

    turn = asyncio.Semaphore(1)
    _crowd = 0
    _presence_at = 0.0

    def join(self, watcher: LiveSocket, shown: Drawing | None = None) -> None:
        ResultList._crowd += 1
        super().join(watcher, shown)

    def leave(self, watcher: LiveSocket) -> None:
        ResultList._crowd -= 1
        super().leave(watcher)

    def hear(self, topic: str, payload: Any) -> None:
        if topic != PRESENCE_CHANGED:
            self.redraw()
        elif monotonic() >= self._presence_at + PRESENCE_PAUSE_S_PER_WATCHER * self._crowd:
            self._presence_at = monotonic()  # Reports are repeated, so skipping one loses nothing.
            self.push()

    def pause_s(self, spent_s: float) -> float:
        pause_s = CROWDED_PAUSE_S if self._crowd > CROWD else PAUSE_S
        return max(pause_s - spent_s, PAUSE_S / 4)


class Standings(ResultList):
    def __init__(self, language: str, listing: Listing) -> None:
        super().__init__(language, key=listing)
        self._listing = listing

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        until = days.next_change()
        table = Table(self._listing, [each.player_id for each in watchers if each.player_id])
        regions = {each: table.regions_for(each.player_id) for each in watchers}
        return Drawing(regions, TOPICS, until)

    def before_push(self) -> None:
        is_today = self._listing.day == days.today()
        self._moving = {"playing-now": playing_now(self.language) if is_today else ""}

    def moving_regions(self, watcher: LiveSocket) -> Regions:
        return self._moving


class StandingsSocket(LiveSocket):
    async def find_subject(self) -> Standings:
        listing = Listing.from_query(self.route["day"], self.query)
        if self.player_id and not listing.is_brief:
            self.listen(attempts.topic(self.player_id), lambda _: self.subject.redraw(self))
        return Standings(self.language, listing)
