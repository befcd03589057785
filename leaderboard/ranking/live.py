"""Draws a day's standings once for all viewers, for a page and for a push, and paces the pushes."""

from collections.abc import Collection, Hashable, Sequence
from datetime import date
from functools import cache, lru_cache, partial
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeVar

from django.utils import translation
from django.utils.safestring import mark_safe

from leaderboard.dailies import attempts, days
from leaderboard.dailies.days import Period, Span
from leaderboard.models import EXTRAS, Attempt, Standing
from leaderboard.ranking.own_rows import OwnRows
from leaderboard.ranking.standings import Listing, Result, Row
from leaderboard.ranking.tallies import STANDINGS_CHANGED
from players.models import Player
from players.names import looks_generated
from players.preferences import LEVELS
from players.sockets import LiveSocket
from realtime.hub import MISSED
from realtime.live import RANK, ROWS, Drawing, Ranked, Regions, Subject, fragment
from realtime.news import News
from realtime.presence import TOPIC as PRESENCE_CHANGED
from storage.threads import DatabaseThreads

T = TypeVar("T")

TOPICS = (STANDINGS_CHANGED, PRESENCE_CHANGED)
# Results that arrive within this long of a push share the next one.
PAUSE_S = 0.5
# Each push costs a write to every watcher, so a crowd gets fewer, but each within a second.
CROWD, CROWDED_PAUSE_S = 100, 0.8
# At midnight the count of players changes all the time, with thousands watching it.
PRESENCE_PAUSE_S_PER_WATCHER = 0.002
FEW_PROVISIONAL = 3  # A page with more folds them away.
ROWS_KEPT = 10_000  # Drawn, by one table.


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
        self._listing, self._language = listing, translation.get_language()
        self._row = lru_cache(ROWS_KEPT)(partial(_row, self._language, days.is_closed(listing.day)))
        self._table = cache(partial(_table, self._language, listing.is_filtered))
        self._notes = cache(partial(_notes, listing))
        self._own_rows = OwnRows(listing, viewers, ())
        self._own: dict[int, Own] = {}
        self._page: tuple[list[Row], list[Row]] | None = None
        self._read(viewers, is_page_known=False)

    def update(self, viewers: Collection[int], changed: Collection[int]) -> None:
        """Keeps what the `changed` players' results can't have affected."""
        touched = self._own_rows.update(viewers, (), changed)
        self._own = {n: own for n, own in self._own.items() if n in viewers and n not in changed}
        self._read(viewers, is_page_known=self._is_page_spared(touched, changed))

    def _is_page_spared(self, touched: list[int], changed: Collection[int]) -> bool:
        """Whether all the news is from further down the list, as most is."""
        bands, (confirmed, provisional) = self._own_rows.ranking.bands, self._page or ([], [])
        if not confirmed or self._listing.page >= min(bands.pages, self._page_count):
            return False
        if any(row.result.player_id in changed for row in confirmed + provisional):
            return False
        return not touched or touched[0] > bands.band_of(confirmed[-1].result)

    def _read(self, viewers: Collection[int], *, is_page_known: bool) -> None:
        listing, ranking = self._listing, self._own_rows.ranking
        bands = ranking.bands
        confirmed, provisional = self._page if self._page and is_page_known else ranking.page()
        self._page_count: int = bands.pages
        if (confirmed, provisional) != self._page:
            self._lay_out(confirmed, provisional)
        # Those of this page's provisional rows, which on the last page may come after all others.
        first = (listing.page - 1) * listing.size + 1
        self._ranks = range(first, first + len(confirmed) + (listing.page == bands.pages))
        self._total = bands.total + bands.provisional
        paging = {"total": self._total} if listing.is_brief else {"pages": bands.pages}
        self._pages = fragment("leaderboard/pages.html", self._language, listing=listing, **paging)
        if not listing.is_brief:  # That is a part of some other page, and has no notes.
            new = [each for each in viewers if each not in self._own]
            self._own |= _own(listing.day, new, set(filter(self._own_rows.listed, new)))

    def _lay_out(self, confirmed: list[Row], provisional: list[Row]) -> None:
        self._page = confirmed, provisional
        is_too_long = self._listing.is_brief and len(confirmed + provisional) > self._listing.size
        self._folded = provisional if is_too_long or len(provisional) > FEW_PROVISIONAL else []
        self._rows = _in_place(confirmed + ([] if self._folded else provisional))
        self._on_page = {row.result.player_id for row in self._rows}
        self._for_anyone = {
            "standings": self._draw(self._rows, None),
            "own-standing": "",
            "provisional": self._fold(self._folded),
        }
        self._among_rows: dict[tuple[int, Row | None], Regions] = {}

    def regions_for(self, viewer: int | None) -> Regions:
        regions, viewer = self._for_anyone | {"standings-pages": self._pages}, viewer or 0
        own = self._own_rows.listed(viewer)
        if viewer in self._on_page:
            regions |= self._with_own(viewer, None)
        elif own and not own.result.is_confirmed and own.rank in self._ranks:
            regions |= self._with_own(viewer, own)
        elif own:
            regions["own-standing"] = self._draw([own], viewer, is_apart=True)
        if not self._listing.is_brief:
            regions |= self._notes(self._total > 0, self._own.get(viewer, _NOT_BEGUN))
        return regions

    def _with_own(self, viewer: int, added: Row | None) -> Regions:
        """The page with the viewer's row marked, and `added` if the others don't see it there."""
        if (viewer, added) not in self._among_rows:
            rows = _in_place([*self._rows, added]) if added else self._rows
            regions = self._among_rows[viewer, added] = {"standings": self._draw(rows, viewer)}
            if added in self._folded:
                regions["provisional"] = self._fold([row for row in self._folded if row != added])
        return self._among_rows[viewer, added]

    def _draw(self, rows: list[Row], viewer: int | None, *, is_apart: bool = False) -> str:
        drawn = [(rank, self._row(result, result.player_id == viewer)) for rank, result in rows]
        return Ranked(self._table(bool(rows), is_apart, bool(self._folded)), drawn)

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
    own = dict.fromkeys(viewers, _NOT_BEGUN) | dict.fromkeys(ranked, _RANKED)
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


def _table(
    language: str | None, is_filtered: bool, has_rows: bool, is_apart: bool, has_fold: bool
) -> str:
    context = {"is_filtered": is_filtered, "is_apart": is_apart, "has_fold": has_fold}
    return fragment("leaderboard/table.html", language, rows=has_rows and ROWS, **context)


def _row(language: str | None, has_replay: bool, result: Result, is_own: bool) -> str:
    context = {"result": result, "is_own": is_own, "has_replay": has_replay, "rank": RANK}
    context["can_report"] = not (is_own or looks_generated(result.name))
    context["is_provisional"] = not result.is_confirmed
    return fragment("leaderboard/row.html", language, name=result.name, **context)


class ResultList(Subject[LiveSocket]):
    """Sets the pace for the standings and the clubs' tables, by their watchers taken together."""

    threads = DatabaseThreads(1, "standings")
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
        return max(pause_s - spent_s, 0)


class Keeping(Subject[LiveSocket], Generic[T]):
    """Keeps what it has read of each viewer's dailies, until there is news of them."""

    shows_unfinished = False  # An attempt that begins is told only to its own player's pages.

    def __init__(self, language: str, key: Hashable) -> None:
        super().__init__(language, key)
        self.news = News[T]()

    def join(self, watcher: LiveSocket, shown: Drawing | None = None) -> None:
        def reread(_payload: object = None) -> None:
            self.news.note(watcher.player_id)
            self.redraw(watcher)

        super().join(watcher, shown)
        if watcher.player_id:
            reread()  # What is kept for another tab must not replace what a new page shows.
            if self.shows_unfinished:
                watcher.listen(attempts.topic(watcher.player_id), reread)

    def hear(self, topic: str, payload: Any) -> None:
        if topic in (STANDINGS_CHANGED, MISSED):
            self.news.note(payload)
        super().hear(topic, payload)

    def viewers(self, drawn_for: Sequence[LiveSocket]) -> set[int]:
        """Also those who aren't drawn for this time, since their rows are to be kept."""
        return {each.player_id for each in [*drawn_for, *self.watchers] if each.player_id}


class Standings(Keeping[Table], ResultList):
    topics = TOPICS

    def __init__(self, language: str, listing: Listing) -> None:
        super().__init__(language, key=listing)
        self._listing, self.shows_unfinished = listing, not listing.is_brief

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        until, viewers = days.next_change(), self.viewers(watchers)
        table = self.news.apply(
            lambda: Table(self._listing, viewers),
            lambda table, changed: table.update(viewers, changed),
            until,
        )
        regions = {each: table.regions_for(each.player_id) for each in watchers}
        return Drawing(regions, self.topics, until)

    def before_push(self) -> None:
        is_today = self._listing.day == days.today()
        self._moving = {"playing-now": playing_now(self.language) if is_today else ""}

    def moving_regions(self, watcher: LiveSocket) -> Regions:
        return self._moving


class StandingsSocket(LiveSocket):
    async def find_subject(self) -> Standings:
        return Standings(self.language, Listing.from_query(self.route["day"], self.query))
