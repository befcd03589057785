"""Draws a day's standings and each viewer's own notes as regions, for a page and for a push."""

from collections.abc import Collection
from datetime import date
from math import ceil
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

from leaderboard.dailies import attempts, days
from leaderboard.models import EXTRAS, Attempt, Standing
from leaderboard.ranking.standings import Listing, Ranking, Result, Row
from players.models import Player
from players.names import looks_generated
from realtime.live import Regions, fragment
from realtime.presence import presence


class Own(NamedTuple):
    """All that leaderboard/unranked.html needs to know of a player."""

    standing: str = ""
    is_won: bool = False
    is_banned: bool = False
    keeps_streak: bool = False  # By this attempt, or by playing on.


_NOT_BEGUN = Own()
_RANKED = Own(Standing.RANKED, is_won=True, keeps_streak=True)


class OwnNotes:
    """One query for any number of viewers, and none for those who are known to be `ranked`."""

    def __init__(
        self, day: date, viewers: Collection[int], ranked: Collection[int], results: int
    ) -> None:
        others = [viewer for viewer in viewers if viewer not in ranked]
        self._own = dict.fromkeys(ranked, _RANKED) | (_read_own(day, others) if others else {})
        self._drawn: dict[Own, Regions] = {}
        self._language = get_language()
        self._day = {
            "day": day,
            "is_today": day == days.today(),
            "is_closed": days.is_closed(day),
            "has_results": results > 0,
        }

    def regions_for(self, viewer: int | None) -> Regions:
        own = self._own.get(viewer or 0, _NOT_BEGUN)
        if own not in self._drawn:
            self._drawn[own] = self._draw(own)
        return self._drawn[own]

    def _draw(self, own: Own) -> Regions:
        context = self._day | {"own": own}
        return {
            "own-note": fragment("leaderboard/unranked.html", self._language, **context),
            "day-choices": fragment("leaderboard/day_choices.html", self._language, **context),
        }


def _read_own(day: date, viewers: Collection[int]) -> dict[int, Own]:
    attempts = Attempt.objects.filter(daily=day, player__in=viewers)
    rows = list(attempts.values_list("player", "standing", "finished_at", "player__is_banned"))
    in_time = {player for player, _, won_at, _ in rows if won_at and won_at < days.closes_at(day)}
    return {
        player: Own(standing, bool(won_at), is_banned, player in in_time)
        for player, standing, won_at, is_banned in rows
        if standing not in EXTRAS
    }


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
        self._is_filtered = listing.only_clean or listing.only_confirmed
        total = self.ranking.bands.total
        paging = {"listing": listing, "total": total, "pages": max(1, ceil(total / listing.size))}
        self._pages = fragment("leaderboard/pages.html", self._look[0], **paging)
        self._for_anyone = self._draw(self._rows, None)
        self._day_links = _day_links(listing)
        # A brief listing is a part of some other page, which speaks for itself.
        self._notes = (
            None if listing.is_brief else OwnNotes(listing.day, viewers, self.own_rows, total)
        )

    def regions_for(self, viewer: int | None) -> Regions:
        is_on_page = viewer in self._on_page
        apart = self.own_rows.get(viewer) if viewer and not is_on_page else None
        regions = {
            "standings": self._draw(self._rows, viewer) if is_on_page else self._for_anyone,
            "own-standing": self._draw([apart], viewer, is_apart=True) if apart else "",
            "standings-pages": self._pages,
        }
        if self._notes:
            regions |= {"day-links": self._day_links} | self._notes.regions_for(viewer)
        return regions

    def _draw(self, rows: list[Row], viewer: int | None, *, is_apart: bool = False) -> str:
        drawn = "".join(
            _row(result, result.player_id == viewer, *self._look).replace(_RANK, str(rank))
            for rank, result in rows
        )
        context = {"rows": drawn and _ROWS, "is_apart": is_apart, "is_filtered": self._is_filtered}
        return fragment("leaderboard/table.html", self._look[0], **context).replace(_ROWS, drawn)


def playing_now(language: str | None) -> str:
    count = len(presence.players(attempts.RANKED_MODE))
    return fragment("leaderboard/snippets.html#playing_now", language, count=count)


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


def _day_links(listing: Listing) -> str:
    day = listing.day
    before = day - days.ONE_DAY if day > days.FIRST else None
    after = day + days.ONE_DAY if day < days.today() else None
    context = {"listing": listing, "before": before, "after": after}
    return fragment("leaderboard/snippets.html#day_links", translation.get_language(), **context)


def _row(result: Result, is_own: bool, language: str | None, has_replay: bool) -> str:
    context = {"result": result, "is_own": is_own, "has_replay": has_replay, "rank": _RANK}
    context["can_report"] = not (is_own or looks_generated(result.name))
    return fragment("leaderboard/row.html", language, name=result.name, **context)
