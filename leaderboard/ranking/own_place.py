"""Where one's own result stands: its rank, its nearest rivals and the day's spread of times."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import lru_cache, partial

from django.utils import translation
from django.utils.safestring import mark_safe

from game.play.modes import Feed
from leaderboard.ranking.live import ROWS_KEPT, Keeping, ResultList
from leaderboard.ranking.own_rows import OwnRows
from leaderboard.ranking.standings import Histogram, Listing, Result
from leaderboard.ranking.tallies import STANDINGS_CHANGED
from players.sockets import LiveSocket
from realtime.live import RANK, ROWS, Drawing, Ranked, Regions, fragment


class Places:
    """Takes the same few queries for any number of viewers."""

    def __init__(self, day: date, viewers: Collection[int], with_rivals: Collection[int]) -> None:
        self._rows = OwnRows(Listing(day), viewers, with_rivals)
        self._histogram: Histogram | None = None
        self._language = translation.get_language()
        self._rival = lru_cache(ROWS_KEPT)(partial(_rival, self._language))
        self._table = ""

    def update(
        self, viewers: Collection[int], with_rivals: Collection[int], changed: Collection[int]
    ) -> None:
        self._rows.update(viewers, with_rivals, changed)
        self._histogram = None

    def rank(self, viewer: int) -> str:
        """For a provisional result, the one that it would have."""
        row = self._rows.listed(viewer)
        return str(row.rank) if row else "–"

    def figure(self, viewer: int) -> str:
        """The rank on a result. A provisional one has no table, so this stands for its row."""
        row = self._rows.listed(viewer)
        if row is None or row.result.is_confirmed:
            return self.rank(viewer)
        shown = {"result": row.result, "is_own": True, "rank": RANK}
        html = fragment("leaderboard/rivals.html#rank", self._language, **shown)
        return mark_safe(html.replace(RANK, str(row.rank)))

    def rivals(self, viewer: int) -> str:
        if not (rows := self._rows.rivals(viewer)):
            return ""
        self._table = self._table or fragment("leaderboard/rivals.html", self._language, rows=ROWS)
        drawn = [(rank, self._rival(result, result.player_id == viewer)) for rank, result in rows]
        return Ranked(self._table, drawn)

    def histogram(self, viewer: int) -> str:
        listed = self._rows.listed(viewer)
        row = listed or self._rows.unlisted(viewer)
        self._histogram = self._histogram or Histogram(self._rows.ranking.bands)
        shown = self._histogram.around(row, is_listed=bool(listed)) if row else {}
        html = fragment("leaderboard/histogram.html", self._language, **shown) if shown else ""
        return mark_safe(html)


def _rival(language: str | None, result: Result, is_own: bool) -> str:
    return fragment(
        "leaderboard/rivals.html#row", language, result=result, is_own=is_own, rank=RANK
    )


class _Watched(Keeping[Places], ResultList):
    topics = (STANDINGS_CHANGED,)

    def __init__(self, language: str, day: date) -> None:
        super().__init__(language, key=day)
        self._day = day

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        viewers = self.viewers(watchers)
        with_rivals = {n.player_id or 0 for n in [*watchers, *self.watchers] if "rivals" in n.query}
        places = self.news.apply(
            lambda: Places(self._day, viewers, with_rivals),
            lambda places, changed: places.update(viewers, with_rivals, changed),
        )

        def regions(watcher: LiveSocket, viewer: int) -> Regions:
            if "histogram" in watcher.query:
                return {"histogram": places.histogram(viewer)}
            rivals = {"rivals": places.rivals(viewer)} if "rivals" in watcher.query else {}
            return {"own-rank": places.figure(viewer)} | rivals

        return Drawing({each: regions(each, each.player_id or 0) for each in watchers}, self.topics)


def feed(day: date, viewer: int, *, with_rivals: bool) -> Feed:
    """The rank and the rivals on a result."""
    places = Places(day, [viewer], [viewer] * with_rivals)
    rivals = {"rivals": places.rivals(viewer)} if with_rivals else {}
    shown = {"own-rank": places.figure(viewer)} | rivals
    return Feed(partial(_Watched, day=day), shown, query=rivals.keys())


class OwnPlaceSocket(LiveSocket):
    async def find_subject(self) -> _Watched | None:
        return _Watched(self.language, self.route["day"]) if self.player_id else None
