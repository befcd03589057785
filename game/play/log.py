"""Reading and appending a game's log."""

from itertools import accumulate
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Min, Sum
from django.dispatch import Signal

from game.engine.moves import Action, Move, parse_action
from game.engine.view import View
from game.models import Game, LogRow, Outcome
from game.play.modes import MODES
from players.models import Player
from realtime import metrics
from realtime.clock import from_ms, now_ms
from storage import sql
from storage.sqlite import writer_lock

# Changes nothing on the board, but makes the next write from any socket of the old owner conflict.
NEW_OWNER = "owner"
# Sent with `game`, inside the transaction that stores the win of a game that `is_fresh`.
fresh_win = Signal()
_COLUMNS = ("game_id", "index", "action", "at_ms", "page", "counter", "credit_ms")


class Row(NamedTuple):
    game_id: int
    place: int
    action: str
    at_ms: int
    page: str = ""
    counter: int = 0
    credit_ms: int = 0


def read(game: Game, start: int) -> list[Row]:
    rows = LogRow.objects.filter(game=game, index__gte=start).order_by("index")
    return list(map(Row._make, rows.values_list(*_COLUMNS)))


def read_as_owner(game: Game, start: int) -> list[Row] | None:
    """None if the game has been deleted, or has changed hands since it was loaded."""
    statement = """
        SELECT game_id, "index", action, at_ms, page, counter, game_logrow.credit_ms
        FROM game_game game LEFT JOIN game_logrow ON game_id = game.id AND "index" >= %s
        WHERE game.id = %s AND player_id = %s
    """
    found = sql.fetch(statement, start, game.pk, game.player_id)
    # Where there is nothing to read, the join gives one row of nulls.
    return sorted(Row._make(row) for row in found if row[0]) if found else None


def actions(game: Game) -> list[tuple[Action, int]]:
    """What was played, and when by the game's clock: the server's, less the credit so far."""
    rows = [row for row in read(game, 0) if row.action != NEW_OWNER]
    credits = accumulate(row.credit_ms for row in rows)
    return [
        (parse_action(row.action), row.at_ms - credit_ms)
        for row, credit_ms in zip(rows, credits, strict=True)
    ]


def span_ms(game: Game) -> int:
    """From the first row to the last, pauses included."""
    rows = game.log.exclude(action=NEW_OWNER)
    return int(rows.aggregate(ms=Max("at_ms") - Min("at_ms"))["ms"])


def credit_so_far(game_ids: list[int]) -> dict[int, int]:
    """Leaves out a game that has had none."""
    rows = LogRow.objects.filter(game__in=game_ids, credit_ms__gt=0)
    return dict(rows.values_list("game").annotate(Sum("credit_ms")))


def append(row: Row) -> bool:
    """Returns whether its place was still free."""
    return _insert([row], "ON CONFLICT DO NOTHING") == 1


def append_all(rows: list[Row]) -> None:
    """Raises IntegrityError, and stores none, if a place is taken or a game is gone."""
    _insert(rows, "")


def _insert(rows: list[Row], on_conflict: str) -> int:
    stored = sql.insert_rows("game_logrow", _COLUMNS, rows, on_conflict)
    metrics.MOVES.inc(stored)
    return stored


@writer_lock()
@transaction.atomic
def append_ending(row: Row, view: View, owner_id: int, credit_ms: int = 0) -> Game | None:
    """A game's last row and its result are stored together or not at all. Returns it, ended."""
    Player.objects.lock(pk=owner_id)  # First, as logging in does, or the two could deadlock.
    game = sql.first(Game.objects, "id = %s AND player_id = %s", row.game_id, owner_id)
    if game is None or not append(row):
        return None
    game.outcome, game.ended_at, game.is_current = Outcome(view.status), from_ms(row.at_ms), False
    game.ms, game.moves, game.credit_ms = view.score.ms, view.score.moves, credit_ms
    game.save(update_fields=["outcome", "ended_at", "is_current", "ms", "moves", "credit_ms"])
    MODES[game.mode].record_ending(game, view)
    if game.is_fresh and game.outcome == Outcome.WON:
        fresh_win.send(Game, game=game)
    return game


def begin_with(game: Game, line: list[Move]) -> None:
    """Plays a new game's first moves for its player. They count, but take no time."""
    at = now_ms()
    if line:
        append_all([Row(game.pk, index, str(move), at) for index, move in enumerate(line)])


def append_new_owner(game: Game) -> None:
    while not append(Row(game.pk, game.log.count(), NEW_OWNER, now_ms())):
        pass  # A move took that place first.
