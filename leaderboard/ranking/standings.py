"""Who stands where on a day.

The ranked results are counted in bands, by the second and by the move. A rank is then the sum of
some bands and a count within one, instead of a count of everyone ahead. Only confirmed results
are counted in a rank, so a provisional one has the rank that it would have, and takes nobody's.
"""

import json
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate, pairwise, product
from math import ceil
from typing import Any, NamedTuple, Self

from django.db import connection
from django.db.models import F

from leaderboard.models import Attempt, Band, Standing, Win
from storage import sql

PAGE_SIZE = 50
BRIEF_SIZE = 5
# The histogram's. The last bin holds everything slower.
BIN_MS, BINS, HEIGHT = 30_000, 20, 30
FEWEST_TO_COMPARE = 10  # Among fewer, the place says all that a percentile would.
# Few wins take longer, but they spread over the whole day, so their bands are a minute wide.
_BY_THE_SECOND_MS = 600_000
# The same as `_start_of`, for a query.
_START_SQL = {
    "ms": f"{{0}} - {{0}} %% CASE WHEN {{0}} < {_BY_THE_SECOND_MS} THEN 1000 ELSE 60000 END",
    "moves": "{0}",
}
# By whether only clean wins are counted, and whether only confirmed ones.
_COUNTS = {
    (False, False): "results",
    (True, False): "clean_results",
    (False, True): "confirmed_results",
    (True, True): "clean_confirmed_results",
}


class Order(StrEnum):
    TIME = "time"
    MOVES = "moves"

    @property
    def columns(self) -> tuple[str, ...]:
        first = ("ms", "moves") if self is Order.TIME else ("moves", "ms")
        return (*first, "finished_at", "id")


class Result(NamedTuple):
    """All that a row shows, so that equal ones need be drawn only once."""

    daily_id: date
    id: int
    player_id: int
    ms: int
    moves: int
    hints: int
    undos: int
    is_confirmed: bool
    name: str


_COLUMNS = [*(f"own.{name}" for name in Result._fields[:-1]), "player.name"]
# SQLite reads a cross join's tables in order. Left to guess, it scans the day for 500 players.
_BY_RESULT = "leaderboard_attempt own CROSS JOIN players_player player"
_BY_PLAYER = "players_player player CROSS JOIN leaderboard_attempt own"


class Row(NamedTuple):
    rank: int
    result: Result


def page_number(query: Mapping[str, str]) -> int:
    text = query.get("page", "")
    return max(1, int(text)) if text.isdecimal() and len(text) < 7 else 1


def asks_for_confirmed(query: Mapping[str, str]) -> bool:
    return query.get("confirmed", "") not in ("", "0")


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of one day's standings."""

    day: date
    order: Order = Order.TIME
    page: int = 1
    size: int = PAGE_SIZE
    only_clean: bool = False  # No hint and no undo.
    only_confirmed: bool = False  # Leaves out the provisional rows, which changes no rank.

    @classmethod
    def brief(cls, day: date) -> Self:
        return cls(day, size=BRIEF_SIZE)

    @classmethod
    def from_query(cls, day: date, query: Mapping[str, str]) -> Self:
        """Whatever makes no sense falls back to the first page by time."""
        return cls(
            day,
            Order.MOVES if query.get("by") == Order.MOVES else Order.TIME,
            page_number(query),
            BRIEF_SIZE if "brief" in query else PAGE_SIZE,
            "clean" in query,
            asks_for_confirmed(query),
        )

    @property
    def is_brief(self) -> bool:
        return self.size == BRIEF_SIZE

    @property
    def is_filtered(self) -> bool:
        return self.only_clean or self.only_confirmed

    @property
    def query(self) -> str:
        """The query string, without the page."""
        flags = {"clean": self.only_clean, "confirmed": self.only_confirmed, "brief": self.is_brief}
        return f"by={self.order}" + "".join(f"&{name}=1" for name in flags if flags[name])

    @property
    def socket_path(self) -> str:
        return f"/ws/leaderboard/{self.day}/?{self.query}&page={self.page}"


class Bands:
    """A listing's confirmed results by band, in its order."""

    def __init__(self, listing: Listing) -> None:
        self.by = listing.order.columns[0]
        every, confirmed = (_COUNTS[listing.only_clean, each] for each in (False, True))
        # Two JSON arrays are read faster than hundreds of rows.
        gather = "json_group_array" if connection.vendor == "sqlite" else "json_agg"
        statement = f"""
            SELECT CAST({gather}(start) AS text), CAST({gather}({confirmed}) AS text), SUM({every})
            FROM (SELECT * FROM leaderboard_band WHERE daily_id = %s AND "by" = %s ORDER BY start) b
        """
        ((starts, counts, in_all),) = sql.fetch(statement, listing.day, self.by)
        self._starts: list[int] = json.loads(starts or "[]")
        self._counts: list[int] = json.loads(counts or "[]")
        self._before: list[int] = [0, *accumulate(self._counts)]
        self.total = self._before[-1]
        self.provisional: int = 0 if listing.only_confirmed else (in_all or 0) - self.total
        self.pages = max(1, ceil(self.total / listing.size))

    def before(self, value: int) -> int:
        """How many results are in earlier bands than this value's."""
        return self._before[bisect_left(self._starts, _start_of(self.by, value))]

    def band_of(self, result: Result) -> int:
        return _start_of(self.by, getattr(result, self.by))

    def counts(self) -> set[tuple[int, int]]:
        """Each band's start, with its count."""
        return set(zip(self._starts, self._counts, strict=True))

    def locate(self, position: int) -> tuple[int, int]:
        """The start of the band with the result at this position from 0, and its position there."""
        band = min(bisect_right(self._before, position), len(self._starts)) - 1
        return (self._starts[band], position - self._before[band]) if self._starts else (0, 0)


class Ranking:
    """Reads a listing's results. No query reads more than a band and a page."""

    def __init__(self, listing: Listing) -> None:
        self._listing, self.bands = listing, Bands(listing)

    def page(self) -> tuple[list[Row], list[Row]]:
        """The page's confirmed rows, and the provisional ones that would stand among them.

        Of those it reads the first, and one more than a page's worth, to tell that there are more.
        """
        size, first = self._listing.size, (self._listing.page - 1) * self._listing.size
        if self._listing.page > self.bands.pages:
            return [], []
        # The page begins just after the last row of the page before.
        overlap = min(first, 1)
        start, skipped = self.bands.locate(first - overlap)
        condition = f"{self._among('own')} AND own.{self.bands.by} >= %s"
        found = self._in_order(condition, [start], size + overlap, skipped)
        rows = [Row(rank, each) for rank, (each, _) in enumerate(found[overlap:], first + 1)]
        if not self.bands.provisional:
            return rows, []
        keys = [key for _, key in found]
        edges = {">": keys[:overlap], "<": keys[-1:] * (self._listing.page < self.bands.pages)}
        condition, params = self._among("own", are_confirmed=False), list[object]()
        for side, edge in edges.items():
            for key in edge:
                condition += f" AND ({self._key('own')}) {side} (%s, %s, %s, %s)"
                params += key
        return rows, [
            Row(first - overlap + bisect_left(keys, key) + 1, each)
            for each, key in self._in_order(condition, params, size + 1)
        ]

    def rows_of(self, player_ids: Collection[int]) -> tuple[dict[int, Row], dict[int, Row]]:
        """By player: the rows of the listed, on any page, and those the unlisted would have."""
        listed: dict[int, Row] = {}
        unlisted: dict[int, Row] = {}
        if not player_ids:
            return listed, unlisted
        own = f"own.{self.bands.by}"
        ahead_in_band = f"""(
            SELECT COUNT(*) FROM leaderboard_attempt other
            WHERE other.daily_id = own.daily_id AND {self._among("other")}
            AND other.{self.bands.by} BETWEEN {_START_SQL[self.bands.by].format(own)} AND {own}
            AND ({self._key("other")}) < ({self._key("own")})
        )"""
        among = f"player.id IN ({', '.join(f'{each:d}' for each in player_ids)})"
        scored = f"{among} AND own.standing IN ('{Standing.RANKED}', '{Standing.UNLISTED}')"
        scored += self._clean("own") + " AND own.is_confirmed" * self._listing.only_confirmed
        is_ranked = f"own.standing = '{Standing.RANKED}'"
        found = self._read([ahead_in_band, is_ranked], _BY_PLAYER, scored, [])
        for *values, ahead, is_listed in found:
            result = Result(*values)
            before = self.bands.before(getattr(result, self.bands.by))
            (listed if is_listed else unlisted)[result.player_id] = Row(before + ahead + 1, result)
        return listed, unlisted

    def bands_of(self, player_ids: Collection[int]) -> set[int]:
        """The starts of the bands that these players' wins lie in, whether listed or not."""
        among = f"player.id IN ({', '.join(f'{each:d}' for each in player_ids)})"
        won = f"{among} AND own.finished_at IS NOT NULL"
        found = self._read([], _BY_PLAYER, won, []) if player_ids else []
        return {self.bands.band_of(Result(*each)) for each in found}

    def around(self, rows: Collection[Row]) -> dict[int, list[Row]]:
        """By player: each of these listed rows, between the confirmed ones ahead and behind."""
        if not rows:
            return {}
        columns = self._listing.order.columns
        ahead, behind = (
            f"""(
                SELECT other.id FROM leaderboard_attempt other
                WHERE other.daily_id = own.daily_id AND {self._among("other")}
                AND ({self._key("other")}) {side} ({self._key("own")})
                ORDER BY {", ".join(f"other.{column} {way}" for column in columns)} LIMIT 1
            )"""
            for side, way in (("<", "DESC"), (">", "ASC"))
        )
        own_ids = ", ".join(f"{row.result.id:d}" for row in rows)
        statement = f"SELECT id, {ahead}, {behind} FROM leaderboard_attempt own WHERE id IN"
        near = {own: pair for own, *pair in sql.fetch(f"{statement} ({own_ids})")}
        ids = ", ".join(f"{each:d}" for pair in near.values() for each in pair if each)
        statement = (
            f"SELECT {', '.join(_COLUMNS)} FROM {_BY_RESULT} WHERE player.id = own.player_id"
        )
        found = sql.fetch(f"{statement} AND own.id IN ({ids})") if ids else []
        results = {result.id: result for result in map(Result._make, found)}

        def trio(rank: int, own: Result) -> list[Row]:
            before, after = map(results.get, near.get(own.id, (0, 0)))
            # A win may come between the queries, and be ahead of the first.
            placed = ((rank - 1, before), (rank, own), (rank + own.is_confirmed, after))
            return [Row(at, each) for at, each in placed if each and at]

        return {row.result.player_id: trio(*row) for row in rows}

    def _in_order(
        self, condition: str, params: list[object], limit: int, offset: int = 0
    ) -> list[tuple[Result, tuple[Any, ...]]]:
        """Each result, and the key that it is sorted by."""
        key, width = self._key("own"), len(_COLUMNS)
        condition += f" ORDER BY {key} LIMIT %s OFFSET %s"
        found = self._read([key], _BY_RESULT, condition, [*params, limit, offset])
        return [(Result(*each[:width]), each[width:]) for each in found]

    def _read(
        self, more: list[str], tables: str, condition: str, params: list[object]
    ) -> list[tuple[Any, ...]]:
        statement = f"""
            SELECT {", ".join([*_COLUMNS, *more])}
            FROM {tables} WHERE player.id = own.player_id
            AND own.daily_id = %s AND {condition}
        """
        return sql.fetch(statement, self._listing.day, *params)

    def _among(self, table: str, *, are_confirmed: bool = True) -> str:
        """SQLite searches an index by a comparison, but not by a bare boolean column."""
        ranked = f"{table}.standing = '{Standing.RANKED}'"
        return f"{ranked} AND {table}.is_confirmed = {are_confirmed}{self._clean(table)}"

    def _clean(self, table: str) -> str:
        return f" AND {table}.hints = 0 AND {table}.undos = 0" * self._listing.only_clean

    def _key(self, table: str) -> str:
        return ", ".join(f"{table}.{column}" for column in self._listing.order.columns)


class Histogram:
    """A day's confirmed times, from its bands by time. It makes no query, for any viewer."""

    def __init__(self, bands: Bands) -> None:
        self._total = bands.total
        edges = [*(bands.before(number * BIN_MS) for number in range(BINS)), bands.total]
        self._counts = tuple(after - before for before, after in pairwise(edges))

    def around(self, row: Row, *, is_listed: bool) -> dict[str, object]:
        """SVG paths, and the per cent of the others that rank below the row. Empty among few."""
        is_counted = is_listed and row.result.is_confirmed
        if (others := self._total - is_counted) < FEWEST_TO_COMPARE:
            return {}
        bars, own = _bars(self._counts, min(row.result.ms // BIN_MS, BINS - 1), is_counted)
        slower = max(0, others - (row.rank - 1))  # A win may come between the two queries.
        return {"faster_than": 100 * slower // others, "bars": bars, "own": own}


@lru_cache(maxsize=4 * BINS)
def _bars(listed: tuple[int, ...], own: int, is_counted: bool) -> tuple[str, str]:
    """The paths of the other bins, and of one's own."""
    counts = [count + (x == own and not is_counted) for x, count in enumerate(listed)]
    tallest = max(counts)
    bars = {
        x: f"M{x} {HEIGHT}v-{max(2, HEIGHT * count // tallest)}h.85V{HEIGHT}z"
        for x, count in enumerate(counts)
        if count
    }
    own_bar = bars.pop(own, "")
    return "".join(bars.values()), own_bar


def update_bands(wins: Iterable[Win]) -> None:
    """Counts the wins that have become ranked, and uncounts those that no longer are.

    Needs a transaction in which their player is locked.
    """
    changed = [win for win in wins if win.is_counted != (win.standing == Standing.RANKED)]
    if not changed:
        return
    Attempt.objects.filter(pk__in=[win.id for win in changed]).update(is_counted=~F("is_counted"))
    _add_to_bands([(win, -1 if win.is_counted else 1) for win in changed])
    if lessened := {win.daily_id for win in changed if win.is_counted}:
        # An empty one would still tell the time of a player who has deleted their data.
        Band.objects.filter(daily__in=lessened, results=0).delete()


def count_new(win: Win) -> None:
    """For a ranked win whose attempt has just been stored as counted."""
    _add_to_bands([(win, 1)])


def count_as_confirmed(wins: Iterable[Win]) -> None:
    """For wins that have just been confirmed. Needs their player's lock."""
    if counted := [win for win in wins if win.is_counted]:
        before = [(win._replace(is_confirmed=False), -1) for win in counted]
        _add_to_bands(before + [(win, 1) for win in counted])


def _add_to_bands(changes: list[tuple[Win, int]]) -> None:
    bands: defaultdict[tuple[date, str, int], Counter[str]] = defaultdict(Counter)
    for (win, change), by in product(changes, _START_SQL):
        for (only_clean, only_confirmed), column in _COUNTS.items():
            if win.is_clean >= only_clean and win.is_confirmed >= only_confirmed:
                bands[win.daily_id, by, _start_of(by, getattr(win, by))][column] += change
    columns = list(_COUNTS.values())
    sums = ", ".join(f"{each} = leaderboard_band.{each} + excluded.{each}" for each in columns)
    # In one order everywhere, so that two wins can't deadlock.
    sql.insert_rows(
        "leaderboard_band",
        ("daily_id", "by", "start", *columns),
        [(*band, *(bands[band][each] for each in columns)) for band in sorted(bands)],
        f'ON CONFLICT (daily_id, "by", start) DO UPDATE SET {sums}',
    )


def _start_of(by: str, value: int) -> int:
    if by == "moves":
        return value
    return value - value % (1000 if value < _BY_THE_SECOND_MS else 60_000)
