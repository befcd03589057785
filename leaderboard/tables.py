"""Draws standings as regions of HTML, the same for a page and for a push."""

from bisect import insort
from collections.abc import Collection
from math import ceil

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from leaderboard import days
from leaderboard.attempts import RANKED_MODE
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


def playing_now() -> SafeString:
    return render_to_string("leaderboard/playing_now.html", {"count": presence.count(RANKED_MODE)})


def context(listing: Listing, viewer: Player | None) -> dict[str, object]:
    """For leaderboard/live.html."""
    viewers = [viewer.pk] if viewer else []
    table = Table(listing, viewers)
    return {
        "listing": listing,
        "table": table.html_for(viewer.pk if viewer else None),
        "total": table.total,
        "own_row": table.own_rows.get(viewer.pk) if viewer else None,
        "playing_now": playing_now(),
    }


def _draw(row: Row, is_own: bool = False, is_apart: bool = False) -> str:
    context = {"rank": row.rank, "result": row.attempt, "is_own": is_own, "is_apart": is_apart}
    context["has_replay"] = days.is_closed(row.attempt.daily_id)
    return render_to_string("leaderboard/row.html", context)
