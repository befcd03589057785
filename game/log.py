"""Reading and appending a game's log."""

from itertools import chain
from typing import NamedTuple

from django.db import connection, transaction

from game.clock import from_ms, now_ms
from game.engine.moves import Action, Move, parse_action
from game.engine.view import View
from game.models import Game, LogRow, Outcome
from game.modes import MODES
from players.models import Player
from realtime import metrics

# Changes nothing on the board, but makes the next write from any socket of the old owner conflict.
NEW_OWNER = "owner"


class Row(NamedTuple):
    game_id: int
    place: int
    action: str
    at_ms: int
    page: str = ""
    counter: int = 0


def read(game: Game, start: int) -> list[Row]:
    rows = LogRow.objects.filter(game=game, index__gte=start).order_by("index")
    columns = ("game_id", "index", "action", "at_ms", "page", "counter")
    return [Row(*values) for values in rows.values_list(*columns)]


def actions(game: Game) -> list[tuple[Action, int]]:
    """What was played, and when."""
    return [
        (parse_action(row.action), row.at_ms) for row in read(game, 0) if row.action != NEW_OWNER
    ]


def append(rows: list[Row]) -> set[int]:
    """Stores one row for each of some games, and returns the games whose place was still free."""
    # Plain SQL, because the ORM can't say which rows lost a conflict, and costs a third more.
    values = ", ".join(["(%s, %s, %s, %s, %s, %s)"] * len(rows))
    with metrics.COMMIT_SECONDS.time(), connection.cursor() as cursor:
        cursor.execute(
            'INSERT INTO game_logrow (game_id, "index", action, at_ms, page, counter) '
            f"VALUES {values} ON CONFLICT DO NOTHING RETURNING game_id",
            list(chain.from_iterable(rows)),
        )
        stored = {game_id for (game_id,) in cursor.fetchall()}
    metrics.MOVES.inc(len(stored))
    return stored


@transaction.atomic
def append_ending(row: Row, view: View) -> bool:
    """A game's last row and its result are stored together or not at all."""
    # The owner first, as logging in does, or the two could deadlock.
    Player.objects.lock(games=row.game_id)
    game = Game.objects.select_for_update(no_key=True).filter(pk=row.game_id).first()
    if game is None or not append([row]):
        return False
    game.outcome, game.ended_at, game.is_current = Outcome(view.status), from_ms(row.at_ms), False
    game.ms, game.moves = view.score.ms, view.score.moves
    game.save()
    MODES[game.mode].record_ending(game, view)
    return True


def begin_with(game: Game, line: list[Move]) -> None:
    """Plays a new game's first moves for its player. They count, but take no time."""
    at = now_ms()
    LogRow.objects.bulk_create(
        LogRow(game=game, index=index, action=str(move), at_ms=at)
        for index, move in enumerate(line)
    )


def append_new_owner(game: Game) -> None:
    while not append([Row(game.pk, game.log.count(), NEW_OWNER, now_ms())]):
        pass  # A move took that place first.
