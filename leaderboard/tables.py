"""Draws standings as regions of HTML, the same for a page and for a push."""

from bisect import insort
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString, mark_safe

from leaderboard import days
from leaderboard.attempts import RANKED_MODE
from leaderboard.feed import Regions, Watcher
from leaderboard.standings import Listing, Row
from players.models import Player
from realtime.presence import presence

_ROWS = "<!--rows-->"


class Table:
    """Queries and draws once for any number of viewers; only their own rows differ."""

    def __init__(self, listing: Listing, viewers: Collection[int]) -> None:
        self.own_rows = listing.rows_of(viewers)
        self.total = listing.total()
        self._drawn = [(row.rank, row.attempt.player_id, _draw(row)) for row in listing.rows()]
        context = {
            "listing": listing,
            "total": self.total,
            "pages": max(1, ceil(self.total / listing.size)),
            "rows": mark_safe(_ROWS),
        }
        self._frame = render_to_string("leaderboard/table.html", context)

    def html_for(self, viewer: int | None) -> SafeString:
        rows = [(rank, html) for rank, player, html in self._drawn if player != viewer]
        if viewer is not None and (own := self.own_rows.get(viewer)):
            is_apart = len(rows) == len(self._drawn)
            insort(rows, (own.rank, _draw(own, is_own=True, is_apart=is_apart)))
        return mark_safe(self._frame.replace(_ROWS, "".join(html for _, html in rows)))


@dataclass(frozen=True)
class Standings:
    listing: Listing

    def draw(self, viewers: Collection[int | None]) -> dict[int | None, Regions]:
        table = Table(self.listing, [viewer for viewer in viewers if viewer])
        return {viewer: {"standings": table.html_for(viewer)} for viewer in viewers}


class StandingsSocket(Watcher):
    async def find_subject(self) -> Standings:
        return Standings(Listing.from_query(self.scope["url_route"]["kwargs"]["day"], self.query))

    def presence_regions(self) -> Regions:
        return {"playing-now": playing_now(self.language)}


def playing_now(language: str | None) -> SafeString:
    return _playing_now(len(presence.players(RANKED_MODE)), language)


@lru_cache(maxsize=16)
def _playing_now(count: int, language: str | None) -> SafeString:
    with translation.override(language):
        return render_to_string("leaderboard/playing_now.html", {"count": count})


def context(listing: Listing, viewer: Player | None) -> dict[str, object]:
    """For leaderboard/live.html."""
    viewers = [viewer.pk] if viewer else []
    table = Table(listing, viewers)
    return {
        "listing": listing,
        "table": table.html_for(viewer.pk if viewer else None),
        "total": table.total,
        "own_row": table.own_rows.get(viewer.pk) if viewer else None,
        "playing_now": playing_now(translation.get_language()),
    }


def _draw(row: Row, is_own: bool = False, is_apart: bool = False) -> str:
    context = {"rank": row.rank, "result": row.attempt, "is_own": is_own, "is_apart": is_apart}
    context["name"] = row.attempt.player.name
    context["has_replay"] = days.is_closed(row.attempt.daily_id)
    return render_to_string("leaderboard/row.html", context)
