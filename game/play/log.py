"""Reads and appends to a game's log, which is either rows or one packed value."""

from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, Subquery, Sum
from django.dispatch import Signal
from django.utils import timezone

from game.engine.moves import Action, Command, Move, parse_action
from game.engine.view import View
from game.models import Game, LogRow, Outcome, PackedLog
from game.play import packing
from game.play.modes import MODES
from players.models import Player
from realtime import metrics
from storage import sql
from storage.clock import from_ms, now_ms, to_ms
from storage.transactions import write

# Changes nothing on the board, but makes the next write from any socket of the old owner conflict.
NEW_OWNER = "owner"
# Sent with `game`, inside the transaction that stores the win of a game that `is_fresh`.
fresh_win = Signal()
_COLUMNS = ("game_id", *packing.COLUMNS)
_ENDING_FIELDS = ("outcome", "ended_at", "is_current", "ms", "moves", "credit_ms", "pack_after")


class Row(NamedTuple):
    game_id: int
    place: int
    action: str
    at_ms: int
    page: str = ""
    counter: int = 0
    credit_ms: int = 0


def read(game: Game, start: int = 0) -> list[Row]:
    return _read(start, "game.id = %s", game.pk) or []


def read_all(game_ids: list[int]) -> dict[int, list[Row]]:
    """Each game's rows. Leaves out a game that has been deleted."""
    columns = [f"log__{column}" for column in packing.COLUMNS]
    games = Game.objects.filter(pk__in=game_ids).order_by("pk")
    found = games.values_list("pk", *columns, "packed_log__data")
    return {game_id: _joined_rows(joined) for game_id, joined in groupby(found, itemgetter(0))}


def read_as_owner(game: Game, start: int) -> list[Row] | None:
    """None if the game has been deleted, or has changed hands since it was loaded."""
    return _read(start, "game.id = %s AND player_id = %s", game.pk, game.player_id)


def _read(start: int, condition: str, *params: int) -> list[Row] | None:
    statement = f"""
        SELECT game.id, "index", action, at_ms, page, counter, log.credit_ms, packed.data
        FROM game_game game
        LEFT JOIN game_logrow log ON log.game_id = game.id AND "index" >= %s
        LEFT JOIN game_packedlog packed ON packed.game_id = game.id
        WHERE {condition}
    """
    found = sql.fetch(statement, start, *params)
    return [row for row in _joined_rows(found) if row.place >= start] if found else None


def _joined_rows(joined: Iterable[tuple[Any, ...]]) -> list[Row]:
    """Reads one game's rows from a join of both tables, which never sees half a packing."""
    rows = []
    for *columns, packed in joined:
        if packed is not None:
            return _unpacked(columns[0], packed)
        if columns[1] is not None:  # Where there is nothing to read, the join gives nulls.
            rows.append(Row._make(columns))
    return sorted(rows)


def _unpacked(game_id: int, packed: bytes | memoryview) -> list[Row]:
    return [Row(game_id, *entry) for entry in packing.unpack(bytes(packed))]


def has_rows(game: Game) -> bool:
    """Whether an unfinished game has any log rows."""
    return LogRow.objects.filter(game=game).exists()


def lengths(game_ids: list[int]) -> dict[int, int]:
    """The log lengths of unfinished games. Leaves out a game that has no rows."""
    rows = LogRow.objects.filter(game__in=game_ids).order_by()
    return dict(rows.values_list("game").annotate(Count("index")))


def has_moves() -> Q:
    """Filters games to those with a move. A packed one has at least the move that ended it."""
    rows = LogRow.objects.filter(game=OuterRef("pk")).exclude(action=NEW_OWNER)
    return Q(Exists(PackedLog.objects.filter(game=OuterRef("pk")))) | Q(Exists(rows))


def last_moved_ms() -> Subquery:
    """For a query of unfinished games: when each was last played, or null."""
    rows = LogRow.objects.filter(game=OuterRef("pk")).exclude(action=NEW_OWNER)
    return Subquery(rows.order_by("-index").values("at_ms")[:1])


def active_after(game: OuterRef, moment: datetime) -> Q:
    """For a query: whether the game has a later row, other than its time running out."""
    rows = LogRow.objects.filter(game=game, at_ms__gt=to_ms(moment)).exclude(action=Command.TIME_UP)
    packed = PackedLog.objects.filter(game=game, active_at_ms__gt=to_ms(moment))
    return Q(Exists(rows)) | Q(Exists(packed))


def actions(game: Game) -> list[tuple[Action, int]]:
    """What was played, and when by the game's clock: the server's, less the credit so far."""
    rows = [row for row in read(game) if row.action != NEW_OWNER]
    credits = accumulate(row.credit_ms for row in rows)
    return [
        (parse_action(row.action), row.at_ms - credit_ms)
        for row, credit_ms in zip(rows, credits, strict=True)
    ]


def span_ms(game: Game) -> int:
    """From the first row to the last, pauses included."""
    times = [row.at_ms for row in read(game) if row.action != NEW_OWNER]
    return max(times) - min(times)


def credit_so_far(game_ids: list[int]) -> dict[int, int]:
    """Each game's total credit for lag. Leaves out a game that has had none."""
    games = Game.objects.filter(pk__in=game_ids).values_list("pk", "packed_log__data")
    credits = {
        game_id: sum(row.credit_ms for row in _unpacked(game_id, packed)) if packed else in_rows
        for game_id, packed, in_rows in games.annotate(Sum("log__credit_ms"))
    }
    return {game_id: credit_ms for game_id, credit_ms in credits.items() if credit_ms}


def append(row: Row) -> bool:
    """Appends to an unfinished game's log. Returns False if the row's place was taken."""
    return _insert([row], "ON CONFLICT DO NOTHING") == 1


def append_all(rows: list[Row]) -> None:
    """Raises IntegrityError, and stores none, if a place is taken or a game is packed or gone."""
    _insert(rows, "")


def _insert(rows: list[Row], on_conflict: str) -> int:
    stored = sql.insert_rows("game_logrow", _COLUMNS, rows, on_conflict)
    metrics.MOVES.inc(stored)
    return stored


def append_ending(row: Row, view: View, owner_id: int, credit_ms: int = 0) -> Game | None:
    """A game's last row and its result are stored together or not at all. Returns it, ended."""
    with write(Player(pk=owner_id)):
        game = sql.first(Game.objects, "id = %s AND player_id = %s", row.game_id, owner_id)
        if game is None or game.outcome or not append(row):
            return None
        game.outcome, game.ended_at = Outcome(view.status), from_ms(row.at_ms)
        game.is_current = False
        game.ms, game.moves, game.credit_ms = view.score.ms, view.score.moves, credit_ms
        game.pack_after = timezone.now() + packing.DELAY  # A time-up may be dated well before.
        sql.update("game_game", game.pk, **{name: getattr(game, name) for name in _ENDING_FIELDS})
        MODES[game.mode].record_ending(game, view)
        if game.is_fresh and game.outcome == Outcome.WON:
            fresh_win.send(Game, game=game)
        return game


def begin_with(game: Game, line: list[Move]) -> None:
    """Plays a new game's first moves for its player. They count, but start no clock."""
    at, played = now_ms(), [*line, Command.HAND_OVER]
    if line:
        append_all([Row(game.pk, index, str(each), at) for index, each in enumerate(played)])
