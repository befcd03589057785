"""Reading and appending a game's log."""

from itertools import chain
from typing import NamedTuple

from django.db import connection, transaction

from game.clock import from_ms, now_ms
from game.engine.scoring import Score
from game.models import Game, LogRow
from game.modes import MODES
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
def append_win(row: Row, score: Score) -> bool:
    """The winning move and its result are stored together or not at all."""
    game = Game.objects.select_for_update(no_key=True).filter(pk=row.game_id).first()
    if game is None or not append([row]):
        return False
    game.won_at, game.is_current = from_ms(row.at_ms), False
    game.save(update_fields=["won_at", "is_current"])
    MODES[game.mode].record_win(game, score, game.won_at)
    return True


def append_new_owner(game: Game) -> None:
    while not append([Row(game.pk, game.log.count(), NEW_OWNER, now_ms())]):
        pass  # A move took that place first.
