"""Who stands where on a day."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple, Self

from django.db.models import IntegerField, Q
from django.db.models.expressions import RawSQL

from leaderboard.bands import START_SQL, Bands
from leaderboard.models import IS_RANKED, Attempt, Standing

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

    id: int
    player_id: int
    daily_id: date
    ms: int
    moves: int
    hints: int
    undos: int
    name: str


_FIELDS = (*Result._fields[:-1], "player__name")


class Row(NamedTuple):
    rank: int
    result: Result


def page_number(query: Mapping[str, str]) -> int:
    text = query.get("page", "")
    return max(1, int(text)) if text.isdecimal() and len(text) < 7 else 1


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of one day's standings."""

    day: date
    order: Order = Order.TIME
    page: int = 1
    size: int = PAGE_SIZE
    only_clean: bool = False  # No hint and no undo.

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
        )

    @property
    def is_brief(self) -> bool:
        return self.size == BRIEF_SIZE

    @property
    def query(self) -> str:
        """All but the page."""
        return f"by={self.order}" + "&clean=1" * self.only_clean + "&brief=1" * self.is_brief

    @property
    def socket_path(self) -> str:
        return f"/ws/leaderboard/{self.day}/?{self.query}&page={self.page}"


class Ranking:
    """Reads a listing's results. No query grows with the size of the day."""

    def __init__(self, listing: Listing) -> None:
        self._listing, self._columns = listing, listing.order.columns
        self.bands = Bands(listing.day, self._columns[0], only_clean=listing.only_clean)
        self._clean = {"hints": 0, "undos": 0} if listing.only_clean else {}
        self._ranked = Attempt.objects.filter(IS_RANKED, daily=listing.day, **self._clean)

    def rows(self) -> list[Row]:
        """Those on the listing's page."""
        first = (self._listing.page - 1) * self._listing.size
        start, skipped = self.bands.locate(first)
        onwards = self._ranked.filter(Q((f"{self._columns[0]}__gte", start)))
        found = onwards.order_by(*self._columns).values_list(*_FIELDS)
        page = found[skipped : skipped + self._listing.size]
        return [Row(rank, Result._make(values)) for rank, values in enumerate(page, first + 1)]

    def rows_of(self, player_ids: Collection[int]) -> dict[int, Row]:
        """The rows of those who have one, on whichever page, by player."""
        own = self._ranked.filter(player__in=player_ids).annotate(ahead=self._ahead_in_band())
        rows = {}
        for *values, ahead in own.values_list(*_FIELDS, "ahead"):
            result = Result._make(values)
            before = self.bands.before(getattr(result, self._columns[0]))
            rows[result.player_id] = Row(before + ahead + 1, result)
        return rows

    def _ahead_in_band(self) -> RawSQL:
        # Plain SQL, because the ORM can't compare rows, which is what lets an index answer.
        theirs, own = (
            [f"{table}.{column}" for column in self._columns]
            for table in ("other", Attempt._meta.db_table)
        )
        conditions = [
            "other.daily_id = %s AND other.standing = %s",
            f"{theirs[0]} BETWEEN {START_SQL[self._columns[0]].format(own[0])} AND {own[0]}",
            f"({', '.join(theirs)}) < ({', '.join(own)})",
            *(f"other.{column} = 0" for column in self._clean),
        ]
        sql = (
            f"SELECT COUNT(*) FROM {Attempt._meta.db_table} other WHERE {' AND '.join(conditions)}"
        )
        return RawSQL(sql, [self._listing.day, Standing.RANKED.value], IntegerField())
