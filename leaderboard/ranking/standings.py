"""Who stands where on a day."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple, Self

from leaderboard.models import Standing
from leaderboard.ranking.rank_counts import START_SQL, Bands
from storage import sql

PAGE_SIZE = 50
BRIEF_SIZE = 5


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
    only_confirmed: bool = False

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
    def query(self) -> str:
        """All but the page."""
        flags = {"clean": self.only_clean, "confirmed": self.only_confirmed, "brief": self.is_brief}
        return f"by={self.order}" + "".join(f"&{name}=1" for name in flags if flags[name])

    @property
    def socket_path(self) -> str:
        return f"/ws/leaderboard/{self.day}/?{self.query}&page={self.page}"


class Ranking:
    """Reads a listing's results. No query reads more than a band and a page."""

    def __init__(self, listing: Listing) -> None:
        self._listing, self._by = listing, listing.order.columns[0]
        self.bands = Bands(
            listing.day,
            self._by,
            only_clean=listing.only_clean,
            only_confirmed=listing.only_confirmed,
        )

    def rows(self) -> list[Row]:
        """Those on the listing's page."""
        size = self._listing.size
        first = (self._listing.page - 1) * size
        start, skipped = self.bands.locate(first)
        page = f"own.{self._by} >= %s ORDER BY {self._key('own')} LIMIT %s OFFSET %s"
        found = self._read([], _BY_RESULT, page, [start, size, skipped])
        return [Row(rank, Result(*each)) for rank, each in enumerate(found, first + 1)]

    def rows_of(self, player_ids: Collection[int]) -> dict[int, Row]:
        """The rows of those who have one, on whichever page, by player."""
        if not player_ids:
            return {}
        own = f"own.{self._by}"
        ahead_in_band = f"""(
            SELECT COUNT(*) FROM leaderboard_attempt other
            WHERE other.daily_id = own.daily_id AND {self._is_listed("other")}
            AND other.{self._by} BETWEEN {START_SQL[self._by].format(own)} AND {own}
            AND ({self._key("other")}) < ({self._key("own")})
        )"""
        among = f"player.id IN ({', '.join(f'{each:d}' for each in player_ids)})"
        rows = {}
        for *values, ahead in self._read([ahead_in_band], _BY_PLAYER, among, []):
            result = Result(*values)
            before = self.bands.before(getattr(result, self._by))
            rows[result.player_id] = Row(before + ahead + 1, result)
        return rows

    def _read(
        self, more: list[str], tables: str, condition: str, params: list[object]
    ) -> list[tuple[Any, ...]]:
        statement = f"""
            SELECT {", ".join([*_COLUMNS, *more])}
            FROM {tables} WHERE player.id = own.player_id
            AND own.daily_id = %s AND {self._is_listed("own")} AND {condition}
        """
        return sql.fetch(statement, self._listing.day, *params)

    def _is_listed(self, table: str) -> str:
        is_clean = f" AND {table}.hints = 0 AND {table}.undos = 0" * self._listing.only_clean
        is_confirmed = f" AND {table}.is_confirmed" * self._listing.only_confirmed
        return f"{table}.standing = '{Standing.RANKED}'{is_clean}{is_confirmed}"

    def _key(self, table: str) -> str:
        return ", ".join(f"{table}.{column}" for column in self._listing.order.columns)
