"""Viewers' own rows, kept from one push to the next.

A win in an earlier band adds to a rank and changes nothing else, and the bands' counts tell by how
much. So a row is read again only when something has happened in a band that it shows.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from math import inf
from typing import NamedTuple

from leaderboard.ranking.standings import Listing, Ranking, Row


class _Kept(NamedTuple):
    row: Row
    is_listed: bool
    rivals: list[Row]  # With the row itself between them. Empty if they weren't asked for.
    band: int
    before: int  # How many were in earlier bands when it was read.
    # The first and last band in which a change may matter.
    first: float
    last: float


class OwnRows:
    def __init__(
        self, listing: Listing, viewers: Collection[int], with_rivals: Collection[int]
    ) -> None:
        self._listing, self.ranking = listing, Ranking(listing)
        self._kept: dict[int, _Kept | None] = {}  # None for a viewer with no result.
        self._read(viewers, with_rivals)

    def update(
        self, viewers: Collection[int], with_rivals: Collection[int], changed: Collection[int]
    ) -> list[int]:
        """`changed` are the players whose results have been announced since the last time.

        Returns the bands in which something has happened, in order.
        """
        earlier, self.ranking = self.ranking, Ranking(self._listing)
        # A count misses a new name, and a win that takes the place of one that has gone.
        counted = {band for band, _ in self.ranking.bands.counts() ^ earlier.bands.counts()}
        touched = sorted(counted | self.ranking.bands_of(changed))

        def holds(viewer: int, kept: _Kept | None) -> bool:
            if viewer in changed or viewer not in viewers:
                return False
            if kept is None:
                return True
            if kept.is_listed and viewer in with_rivals and not kept.rivals:
                return False
            return bisect_left(touched, kept.first) == bisect_right(touched, kept.last)

        self._kept = {viewer: kept for viewer, kept in self._kept.items() if holds(viewer, kept)}
        self._read([each for each in viewers if each not in self._kept], with_rivals)
        return touched

    def listed(self, viewer: int) -> Row | None:
        kept = self._kept.get(viewer)
        return self._now(kept) if kept and kept.is_listed else None

    def unlisted(self, viewer: int) -> Row | None:
        """The row that they would have."""
        kept = self._kept.get(viewer)
        return self._now(kept) if kept and not kept.is_listed else None

    def rivals(self, viewer: int) -> list[Row]:
        if (kept := self._kept.get(viewer)) is None:
            return []
        passed_by = self._passed_by(kept)
        return [Row(rank + passed_by, result) for rank, result in kept.rivals]

    def _now(self, kept: _Kept) -> Row:
        return Row(kept.row.rank + self._passed_by(kept), kept.row.result)

    def _passed_by(self, kept: _Kept) -> int:
        return self.ranking.bands.before(kept.band) - kept.before

    def _read(self, viewers: Collection[int], with_rivals: Collection[int]) -> None:
        bands = self.ranking.bands
        listed, unlisted = self.ranking.rows_of(viewers)
        near = self.ranking.around([row for each, row in listed.items() if each in with_rivals])
        self._kept |= dict.fromkeys(viewers)
        for viewer, row in (listed | unlisted).items():
            band, rivals = bands.band_of(row.result), near.get(viewer, [])
            first, last = float(band), float(band)
            if rivals:
                first = -inf if rivals[0] == row else bands.band_of(rivals[0].result)
                last = inf if rivals[-1] == row else bands.band_of(rivals[-1].result)
            before = bands.before(band)
            self._kept[viewer] = _Kept(row, viewer in listed, rivals, band, before, first, last)
