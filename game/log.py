"""Reading and appending a game's log."""

from typing import NamedTuple

from django.db import transaction

from game.clock import from_ms, now_ms
from game.engine.moves import Action, Move, parse_action
from game.engine.view import View
from game.models import Game, LogRow, Outcome
from game.modes import MODES
from realtime import metrics, sql

# Changes nothing on the board, but makes the next write from any socket of the old owner conflict.
NEW_OWNER = "owner"
_COLUMNS = ("game_id", "index", "action", "at_ms", "page", "counter")
_OWNER = "FROM players_player WHERE id = (SELECT player_id FROM game_game WHERE id = %s)"


class Row(NamedTuple):
    game_id: int
    place: int
    action: str
    at_ms: int
    page: str = ""
    counter: int = 0


def read(game: Game, start: int) -> list[Row]:
    rest = 'FROM game_logrow WHERE game_id = %s AND "index" >= %s'
    found = sql.fetch([f'"{column}"' for column in _COLUMNS], rest, game.pk, start)
    return sorted(map(Row._make, found))


def actions(game: Game) -> list[tuple[Action, int]]:
    """What was played, and when."""
    return [
        (parse_action(row.action), row.at_ms) for row in read(game, 0) if row.action != NEW_OWNER
    ]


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


@transaction.atomic
def append_ending(row: Row, view: View) -> Game | None:
    """A game's last row and its result are stored together or not at all. Returns it, ended."""
    if locking := sql.locking():
        # The owner first, as logging in does, or the two could deadlock.
        sql.fetch(["id"], _OWNER + locking, row.game_id)
    game = sql.load(Game, "id = %s", row.game_id, lock=True)
    if game is None or not append(row):
        return None
    sql.update(
        game,
        outcome=Outcome(view.status),
        ended_at=from_ms(row.at_ms),
        is_current=False,
        ms=view.score.ms,
        moves=view.score.moves,
    )
    MODES[game.mode].record_ending(game, view)
    return game


def begin_with(game: Game, line: list[Move]) -> None:
    """Plays a new game's first moves for its player. They count, but take no time."""
    at = now_ms()
    LogRow.objects.bulk_create(
        LogRow(game=game, index=index, action=str(move), at_ms=at)
        for index, move in enumerate(line)
    )


def append_new_owner(game: Game) -> None:
    while not append(Row(game.pk, game.log.count(), NEW_OWNER, now_ms())):
        pass  # A move took that place first.
