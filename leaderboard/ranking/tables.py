"""Draws standings as regions of HTML, the same for a page and for a push."""

from collections.abc import Collection, Sequence
from math import ceil
from typing import Any, Self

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
        self._for_anyone = self._draw(self._rows, None)

    def regions_for(self, viewer: int | None) -> Regions:
        is_on_page = viewer in self._on_page
        apart = self.own_rows.get(viewer) if viewer and not is_on_page else None
        return {
            "standings": self._draw(self._rows, viewer) if is_on_page else self._for_anyone,
            "own-standing": self._draw([apart], viewer, is_apart=True) if apart else "",
            "standings-pages": self._pages,
        }

    def _draw(self, rows: list[Row], viewer: int | None, *, is_apart: bool = False) -> str:
        drawn = "".join(
            _row(result, result.player_id == viewer, *self._look).replace(_RANK, str(rank))
            for rank, result in rows
        )
        context = {"rows": drawn and _ROWS, "is_apart": is_apart}
        return fragment("leaderboard/table.html", self._look[0], **context).replace(_ROWS, drawn)


class StandingsSocket(Watcher):
    subject: Listing

    async def find_subject(self) -> Listing:
        return Listing.from_query(self.scope["url_route"]["kwargs"]["day"], self.query)

    def draw(self, audience: Sequence[Self]) -> dict[Self, Regions]:
        table = Table(self.subject, [each.viewer for each in audience if each.viewer])
        return {each: table.regions_for(each.viewer) for each in audience}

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


def _row(result: Result, is_own: bool, language: str | None, has_replay: bool) -> str:
    context = {"result": result, "is_own": is_own, "has_replay": has_replay, "rank": _RANK}
    return fragment("leaderboard/row.html", language, name=result.name, **context)
