"""Where one's own result stands: its rank, its nearest rivals and the day's spread of times."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import partial

from django.utils import translation
from django.utils.safestring import mark_safe

from leaderboard.ranking.live import RANK, ROWS, ResultList
from leaderboard.ranking.standings import Histogram, Listing, Ranking
from leaderboard.ranking.tallies import STANDINGS_CHANGED
from players.sockets import LiveSocket
from realtime.live import Drawing, Regions, fragment


class Places:
    """Takes the same few queries for any number of viewers."""

    def __init__(self, day: date, viewers: Collection[int], with_rivals: Collection[int]) -> None:
        ranking = Ranking(Listing(day))
        self._listed, self._unlisted = ranking.rows_of(viewers)
        self._near = ranking.around([self._listed[n] for n in with_rivals if n in self._listed])
        self._histogram, self._language = Histogram(ranking.bands), translation.get_language()

    def rank(self, viewer: int) -> str:
        """For a provisional result, the one that it would have."""
        return str(self._listed[viewer].rank) if viewer in self._listed else "–"

    def figure(self, viewer: int) -> str:
        """The rank on a result. A provisional one has no table, so this stands for its row."""
        row = self._listed.get(viewer)
        if row is None or row.result.is_confirmed:
            return self.rank(viewer)
        shown = {"result": row.result, "is_own": True, "rank": RANK}
        html = fragment("leaderboard/rivals.html#rank", self._language, **shown)
        return mark_safe(html.replace(RANK, str(row.rank)))

    def rivals(self, viewer: int) -> str:
        """A row is cached without its rank, which nearly every win changes."""
        draw = partial(fragment, "leaderboard/rivals.html#row", self._language, rank=RANK)
        rows = "".join(
            draw(result=result, is_own=result.player_id == viewer).replace(RANK, str(rank))
            for rank, result in self._near.get(viewer, ())
        )
        table = fragment("leaderboard/rivals.html", self._language, rows=ROWS)
        return mark_safe(rows and table.replace(ROWS, rows))

    def histogram(self, viewer: int) -> str:
        row = self._listed.get(viewer) or self._unlisted.get(viewer)
        shown = self._histogram.around(row, is_listed=viewer in self._listed) if row else {}
        html = fragment("leaderboard/histogram.html", self._language, **shown) if shown else ""
        return mark_safe(html)


class _Watched(ResultList):
    def __init__(self, language: str, day: date) -> None:
        super().__init__(language, key=day)
        self._day = day

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        viewers = {each: each.player_id or 0 for each in watchers}
        with_rivals = {viewers[each] for each in watchers if "rivals" in each.query}
        places = Places(self._day, set(viewers.values()), with_rivals)

        def regions(watcher: LiveSocket, viewer: int) -> Regions:
            if "histogram" in watcher.query:
                return {"histogram": places.histogram(viewer)}
            rivals = {"rivals": places.rivals(viewer)} if "rivals" in watcher.query else {}
            return {"own-rank": places.figure(viewer)} | rivals

        drawn = {each: regions(each, viewer) for each, viewer in viewers.items()}
        return Drawing(drawn, [STANDINGS_CHANGED])


class OwnPlaceSocket(LiveSocket):
    async def find_subject(self) -> _Watched | None:
        return _Watched(self.language, self.route["day"]) if self.player_id else None
