"""What earlier visitors have left in the database, written straight into it to save the hours."""

import random
import secrets
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import NOT_PROVIDED, Model, QuerySet
from django.utils import timezone

from game import free_play
from game.computers import ladder_times
from game.dealing import solutions
from game.engine.deal import Deal
from game.models import Game, Outcome, new_key
from leaderboard.dailies import attempts, days, streaks
from leaderboard.dailies.streaks import wins_among
from leaderboard.leagues import tables, weeks
from leaderboard.leagues.models import Rung
from leaderboard.models import Attempt, Daily, Standing, Tally
from leaderboard.ranking import standings, tallies
from players.models import Player
from players.names import guest_name
from players.visitors import fingerprint
from storage import sql
from storage.clock import now_ms
from tests.support.deals import ORDINARY, ORDINARY_LINE

_LOG_COLUMNS = ("game_id", "index", "action", "at_ms", "page", "counter")
DAILY_DEAL: str = ORDINARY
DAILY_LINE = " ".join(ORDINARY_LINE)
_chance = random.Random(13)


class Returning(NamedTuple):
    player_id: int
    name: str
    token: str


def guests(count: int) -> list[Returning]:
    tokens = [secrets.token_hex(16) for _ in range(count)]
    keys = list(map(fingerprint, tokens))
    names = list(map(guest_name, keys))
    return list(map(Returning, _store_like(Player(), guest_key=keys, name=names), names, tokens))


def deal_daily(day: date) -> None:
    Daily.objects.get_or_create(day=day, defaults={"deal": DAILY_DEAL})
    # Or the server would begin by confirming every stored result.
    if solutions.times_of(DAILY_DEAL) is None:
        solutions.store_times(DAILY_DEAL, ladder_times(Deal.parse(DAILY_DEAL)))


def results(
    day: date, winners: list[Returning], slower_by_ms: int = 0, *, are_copied: bool = False
) -> None:
    """Confirmed wins with a median of three minutes, or provisional ones that lead both orders."""
    deal_daily(day)
    ended_at = days.opens_at(day) + timedelta(minutes=1)
    scores = {
        "player_id": [winner.player_id for winner in winners],
        "ms": [slower_by_ms + int(180_000 * _chance.lognormvariate(0, 0.5)) for _ in winners],
        "moves": [64 + int(_chance.expovariate(1 / 25)) for _ in winners],
    }
    if are_copied:
        scores["ms"] = [_chance.randrange(15_000, 35_000) for _ in winners]
        scores["moves"] = [64] * len(winners)
    game = Game(
        mode=attempts.RANKED_MODE,
        deal=DAILY_DEAL,
        against_the_clock=True,
        outcome=Outcome.WON,
        created_at=days.opens_at(day),
        ended_at=ended_at,
    )
    _store_like(
        Attempt(daily_id=day, standing=Standing.RANKED, finished_at=ended_at),
        game_id=_store_like(game, key=[new_key() for _ in winners], **scores),
        undos=[_chance.choice((0, 0, 1, 4)) for _ in winners],
        is_confirmed=[not are_copied] * len(winners),
        **scores,
    )
    # They have no logs to pack.
    Game.objects.filter(ended_at=ended_at, pack_after__isnull=False).update(pack_after=None)


def derive() -> None:
    """The bands and tallies of results stored since last time, whose players must be new."""
    ids = list(Player.objects.order_by("pk").values_list("pk", flat=True))
    for first in range(0, len(ids), 1000):
        some = ids[first : first + 1000]
        wins = wins_among(Attempt.objects.filter(player__gte=some[0], player__lte=some[-1]))
        wins = sorted((win for win in wins if not win.is_counted), key=attrgetter("player_id"))
        with transaction.atomic():
            standings.update_bands(wins)
            streaks.sum_up(some)
        rows = [
            (player_id, period, *totals)
            for player_id, own in groupby(wins, attrgetter("player_id"))
            for period, totals in tallies.totals_of(list(own)).items()
        ]
        names = ("player_id", "period", *tallies.Totals._fields)
        _store_like(Tally(), **dict(zip(names, zip(*rows, strict=True), strict=False)))
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def enter_leagues(winners: list[Returning]) -> None:
    """After their results. Everybody is in the first, which is the worst case."""
    for first in range(0, len(winners), 1000):
        ids = [winner.player_id for winner in winners[first : first + 1000]]
        with transaction.atomic():
            Rung.objects.bulk_create(Rung(player_id=pk, checked=weeks.first_open()) for pk in ids)
            tables.store_rows(weeks.careers_of(ids).values())


def _store_like(example: Model, **differing: Sequence[object]) -> list[int]:
    """Returns the new rows' ids. Several times as fast as `bulk_create`."""
    # The database fills in the columns that have a default there.
    fields = [
        field
        for field in example._meta.concrete_fields
        if not field.primary_key and field.db_default is NOT_PROVIDED
    ]
    same = {
        field.attname: field.get_db_prep_save(getattr(example, field.attname), connection)
        for field in fields
        if field.attname not in differing
    }
    names = ", ".join(f'"{name}"' for name in [*same, *differing])
    stored = QuerySet[Model](type(example)).order_by("pk").values_list("pk", flat=True)
    last = stored.last() or 0
    table = f"{example._meta.db_table} ({names})"
    rows = [(*same.values(), *row) for row in zip(*differing.values(), strict=True)]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            blanks = ", ".join(["%s"] * (len(same) + len(differing)))
            cursor.executemany(f"INSERT INTO {table} VALUES ({blanks})", rows)
        else:
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
    return list(stored.filter(pk__gt=last))


@transaction.atomic
def unfinished_games(
    games: Iterable[tuple[Returning, str, list[str]]], daily: date | None = None
) -> list[str]:
    """Each is a player, a deal and the moves made so far. Returns their sockets' paths."""
    wanted = list(games)
    players, keys = [guest.player_id for guest, *_ in wanted], [new_key() for _ in wanted]
    began = [timezone.now() - timedelta(seconds=2 * len(line)) for *_, line in wanted]
    ids = _store_like(
        Game(mode=attempts.RANKED_MODE if daily else free_play.MODE, against_the_clock=bool(daily)),
        player_id=players,
        key=keys,
        deal=[deal for _, deal, _ in wanted],
        created_at=list(map(connection.ops.adapt_datetimefield_value, began)),
    )
    if daily:
        _store_like(Attempt(daily_id=daily), player_id=players, game_id=ids)
    rows = (
        (game_id, place, move, now_ms(), "", 0)
        for game_id, (*_, line) in zip(ids, wanted, strict=True)
        for place, move in enumerate(line)
    )
    while batch := list(islice(rows, 500)):
        sql.insert_rows("game_logrow", _LOG_COLUMNS, batch)
    return [Game(key=key).socket_path for key in keys]
