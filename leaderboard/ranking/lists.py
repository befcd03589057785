"""Draws the lists of points, streaks and ratings once for all viewers, for a page and a push."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import mark_safe

from leaderboard.dailies import days
from leaderboard.models import Tally
from leaderboard.ranking.standings import PAGE_SIZE, page_number
from leaderboard.ranking.tallies import TOTALS_CHANGED
from players.models import Player
from players.sockets import LiveSocket
from races.ratings.models import RATINGS_CHANGED, Rating
from realtime.live import RANK, ROWS, Drawing, Regions, SharedRows, Subject, fragment
from storage.threads import DatabaseThreads

RATING = "rating"

Line = tuple[int, str, int, float]  # A player's id, name, games and figure.


class Page(NamedTuple):
    list_name: str  # RATING, or a `Tally.period`.
    number: int

    @property
    def socket_path(self) -> str:
        return f"/ws/lists/{self.list_name}/?page={self.number}"

    def in_order(self) -> QuerySet[Any]:
        """The whole list."""
        if self.list_name == RATING:
            return Rating.objects.listed()
        return Tally.objects.filter(period=self.list_name).order_by("-points", "ms", "player")

    @property
    def _columns(self) -> tuple[str, str]:
        return ("races", "value") if self.list_name == RATING else ("wins", "points")

    def lines(self) -> QuerySet[Any, Line]:
        return self.in_order().values_list("player", "player__name", *self._columns)

    def ranks_of(self, players: Collection[int]) -> dict[int, tuple[int, Line]]:
        """Counts those ahead of them all, and reads only the stretch of the list that has them."""
        own = {line[0]: line for line in self.lines().filter(player__in=players)}
        if not own:
            return {}
        figures, column = sorted(line[-1] for line in own.values()), self._columns[-1]
        ahead = self.in_order().filter(**{f"{column}__gt": figures[-1]}).count()
        stretch = self.in_order().filter(**{f"{column}__range": (figures[0], figures[-1])})
        ranked = enumerate(stretch.values_list("player", flat=True), ahead + 1)
        return {player: (rank, own[player]) for rank, player in ranked if player in own}


class Table:
    """One page, and each viewer's own row wherever it stands. No viewer adds a query."""

    def __init__(self, page: Page, viewers: Collection[int]) -> None:
        self._page, self._language = page, translation.get_language()
        start = (page.number - 1) * PAGE_SIZE
        found = list(page.lines()[start : start + PAGE_SIZE + 1])
        self._table = cache(partial(table_around, self._language, page, len(found) > PAGE_SIZE))
        self._on_page = {line[0]: (n, line) for n, line in enumerate(found[:PAGE_SIZE], start + 1)}
        self._apart = page.ranks_of({*viewers} - self._on_page.keys())
        self._unlisted: dict[int, Rating] = {}
        if page.list_name == RATING:
            rated = Rating.objects.filter(races__gt=0).select_related("player")
            self._unlisted = rated.in_bulk({*viewers} - self._on_page.keys() - self._apart.keys())
        self._rows = SharedRows(
            {line[0]: (rank, self._row(line, False)) for rank, line in self._on_page.values()}
        )

    def regions_for(self, viewer: int) -> Regions:
        found = self._on_page.get(viewer) or self._apart.get(viewer)
        own = (found[0], self._row(found[1], True)) if found else None
        table = self._note(viewer) + self._table(bool(own or self._rows))
        return {"list": self._rows.drawn_for(viewer, own, table)}

    def _row(self, line: Line, is_own: bool) -> str:
        _, name, games, figure = line
        shown = {"rank": RANK, "name": name, "games": games, "figure": round(figure)}
        shown |= {"is_own": is_own, "is_rating": self._page.list_name == RATING}
        return fragment("leaderboard/list_row.html", self._language, **shown)

    def _note(self, viewer: int) -> str:
        if rating := self._unlisted.get(viewer):
            return render_to_string("leaderboard/unlisted_rating.html", {"rating": rating})
        return ""


def table_around(language: str | None, page: Page, has_more: bool, has_rows: bool) -> str:
    shown = {"page": page, "has_more": has_more, "rows": has_rows and ROWS}
    return fragment("leaderboard/list.html", language, **shown)


def context(page: Page, viewer: Player | None) -> dict[str, object]:
    """For a page that includes leaderboard/snippets.html#live_list."""
    table = Table(page, [viewer.pk] if viewer else [])
    return {"page": page, "list": mark_safe(table.regions_for(viewer.pk if viewer else 0)["list"])}


class LongList(Subject[LiveSocket]):
    # A thread of their own and a slow pace, since these lists are long and the day's must not wait.
    threads = DatabaseThreads(1, "lists")
    usual_pause_s = 2

    def __init__(self, language: str, page: Page) -> None:
        super().__init__(language, key=page)
        self._page = page

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        table = Table(self._page, [each.player_id for each in watchers if each.player_id])
        regions = {each: table.regions_for(each.player_id or 0) for each in watchers}
        if self._page.list_name != RATING:
            return Drawing(regions, [TOTALS_CHANGED])
        # A name or a ban is announced with the totals, and a rating that lapses is not at all.
        return Drawing(regions, [TOTALS_CHANGED, RATINGS_CHANGED], days.next_change())


class ListSocket(LiveSocket):
    async def find_subject(self) -> LongList:
        return LongList(self.language, Page(self.route["name"], page_number(self.query)))
