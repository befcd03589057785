"""Draws standings as regions of HTML, the same for a page and for a push."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil
from typing import Any

from django.utils import translation
from django.utils.safestring import mark_safe

from leaderboard.dailies import days
from leaderboard.dailies.attempts import RANKED_MODE
from leaderboard.ranking.feed import Watcher
from leaderboard.ranking.standings import Listing, Ranking, Result, Row
from players.models import Player
from realtime.presence import presence
from realtime.pushes import Regions, fragment

# Stand in for what is filled in afterwards. No name can hold them, since names are escaped.
_ROWS, _RANK = mark_safe("<!--rows-->"), mark_safe("<!--rank-->")


class Table:
    """Queries and draws once for any number of viewers; only their own rows differ.

    A row of one's own that is on another page has a region to itself. Nearly every win changes
    its rank, and few change the page.
    """

    def __init__(self, listing: Listing, viewers: Collection[int]) -> None:
        self.ranking = Ranking(listing)
        self.own_rows = self.ranking.rows_of(viewers)
        self._rows = self.ranking.rows()
        self._on_page = {row.result.player_id for row in self._rows}
        self._look = translation.get_language(), days.is_closed(listing.day)
        total = self.ranking.bands.total
        paging = {"listing": listing, "total": total, "pages": max(1, ceil(total / listing.size))}
        self._pages = fragment("leaderboard/pages.html", self._look[0], **paging)

    def regions_for(self, viewer: int | None) -> Regions:
        is_on_page = viewer in self._on_page
        apart = self.own_rows.get(viewer) if viewer and not is_on_page else None
        return {
            "standings": self._page_for(viewer) if is_on_page else self._for_anyone,
            "own-standing": self._apart(apart) if apart else "",
            "standings-pages": self._pages,
        }

    @cached_property
    def _for_anyone(self) -> str:
        return self._page_for(None)

    def _page_for(self, viewer: int | None) -> str:
        drawn = [
            _row(result, result.player_id == viewer, *self._look).replace(_RANK, str(rank))
            for rank, result in self._rows
        ]
        frame = fragment("leaderboard/table.html", self._look[0], rows=_ROWS if drawn else "")
        return frame.replace(_ROWS, "".join(drawn))

    def _apart(self, row: Row) -> str:
        return str(row.rank).join(_around_own_rank(row.result, *self._look))


@dataclass(frozen=True)
class Standings:
    listing: Listing

    def draw(self, viewers: Collection[int | None]) -> dict[int | None, Regions]:
        table = Table(self.listing, [viewer for viewer in viewers if viewer])
        return {viewer: table.regions_for(viewer) for viewer in viewers}


class StandingsSocket(Watcher):
    async def find_subject(self) -> Standings:
        return Standings(Listing.from_query(self.scope["url_route"]["kwargs"]["day"], self.query))

    def presence_regions(self) -> Regions:
        return {"playing-now": playing_now(self.language)}


def playing_now(language: str | None) -> str:
    count = len(presence.players(RANKED_MODE))
    return fragment("leaderboard/playing_now.html", language, count=count)


def context(listing: Listing, viewer: Player | None) -> dict[str, Any]:
    """For leaderboard/live.html."""
    viewers = [viewer.pk] if viewer else []
    table = Table(listing, viewers)
    regions = table.regions_for(viewer.pk if viewer else None)
    return {
        "listing": listing,
        "table": {name.replace("-", "_"): mark_safe(html) for name, html in regions.items()},
        "bands": table.ranking.bands,
        "own_row": table.own_rows.get(viewer.pk) if viewer else None,
        "playing_now": mark_safe(playing_now(translation.get_language())),
    }


@lru_cache(maxsize=4096)
def _around_own_rank(result: Result, language: str | None, has_replay: bool) -> list[str]:
    row = _row(result, True, language, has_replay)
    frame = fragment("leaderboard/table.html", language, rows=_ROWS, is_apart=True)
    return frame.replace(_ROWS, row).split(_RANK)


def _row(result: Result, is_own: bool, language: str | None, has_replay: bool) -> str:
    context = {"result": result, "is_own": is_own, "has_replay": has_replay, "rank": _RANK}
    return fragment("leaderboard/row.html", language, name=result.name, **context)
