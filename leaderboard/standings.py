"""Who stands where on a day."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple, Self

from django.db.models import Q, QuerySet, Window
from django.db.models.functions import RowNumber

from leaderboard.models import IS_RANKED, Attempt

PAGE_SIZE = 50
BRIEF_SIZE = 5
# Counting those ahead is quickest for a few players; for more, number the whole day once.
_MOST_TO_COUNT = 8


class Order(StrEnum):
    TIME = "time"
    MOVES = "moves"

    @property
    def columns(self) -> tuple[str, ...]:
        first = ("ms", "moves") if self is Order.TIME else ("moves", "ms")
        return (*first, "finished_at", "id")


class Row(NamedTuple):
    rank: int
    attempt: Attempt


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

    def total(self) -> int:
        return self._ranked().count()

    def rows(self) -> list[Row]:
        start = (self.page - 1) * self.size
        ordered = self._ranked().select_related("player").order_by(*self.order.columns)
        return [Row(*row) for row in enumerate(ordered[start : start + self.size], start + 1)]

    def rows_of(self, player_ids: Collection[int]) -> dict[int, Row]:
        """The rows of those who have one, on whichever page, by player."""
        own = list(self._ranked().filter(player__in=player_ids).select_related("player"))
        ranks = self._counted(own) if len(own) <= _MOST_TO_COUNT else self._numbered(own)
        return {each.player_id: Row(ranks[each.pk], each) for each in own if each.pk in ranks}

    def _ranked(self) -> QuerySet[Attempt]:
        ranked = Attempt.objects.filter(IS_RANKED, daily=self.day)
        return ranked.filter(hints=0, undos=0) if self.only_clean else ranked

    def _counted(self, attempts: list[Attempt]) -> dict[int, int]:
        return {
            each.pk: self._ranked().filter(self._ahead_of(each)).count() + 1 for each in attempts
        }

    def _ahead_of(self, attempt: Attempt) -> Q:
        ahead, level = Q(), Q()
        for column in self.order.columns:
            ahead |= level & Q((f"{column}__lt", getattr(attempt, column)))
            level &= Q((column, getattr(attempt, column)))
        first = self.order.columns[0]
        return Q((f"{first}__lte", getattr(attempt, first))) & ahead  # A range for the index.

    def _numbered(self, attempts: list[Attempt]) -> dict[int, int]:
        numbered = self._ranked().annotate(rank=Window(RowNumber(), order_by=self.order.columns))
        # Mentioning the rank makes Django filter after the numbering instead of before it.
        wanted = Q(rank=0) | Q(pk__in=[attempt.pk for attempt in attempts])
        return dict(numbered.filter(wanted).values_list("pk", "rank"))
