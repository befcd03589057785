"""What earlier visitors have left in the database, written straight into it to save the hours."""

import random
import secrets
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from django.db import connection, transaction

from game import log
from game.clock import now_ms
from game.models import Game, Outcome
from leaderboard import attempts, bands, days, tallies
from leaderboard.models import Attempt, Daily, Standing, Tally
from leaderboard.wins import wins_among
from players.models import Player
from players.names import guest_name
from players.visitor import fingerprint
from tests.support.deals import ORDINARY, ORDINARY_LINE

DAILY_DEAL: str = ORDINARY
DAILY_LINE = " ".join(ORDINARY_LINE)
_chance = random.Random(13)


class Returning(NamedTuple):
    player: Player
    token: str


def guests(count: int) -> list[Returning]:
    tokens = [secrets.token_hex(16) for _ in range(count)]
    keys = map(fingerprint, tokens)
    players = Player.objects.bulk_create(Player(guest_key=k, name=guest_name(k)) for k in keys)
    return list(map(Returning, players, tokens))


def deal_daily(day: date) -> None:
    Daily.objects.get_or_create(day=day, defaults={"deal": DAILY_DEAL})


@transaction.atomic
def results(day: date, winners: list[Returning], ms: int = 0) -> None:
    """Ranked wins with a median of three minutes, unless their time is given."""
    deal_daily(day)
    ended_at = days.opens_at(day) + timedelta(minutes=1)
    games = Game.objects.bulk_create(
        Game(
            player=winner.player,
            mode=attempts.RANKED_MODE,
            deal=DAILY_DEAL,
            against_the_clock=True,
            outcome=Outcome.WON,
            created_at=days.opens_at(day),
            ended_at=ended_at,
            ms=ms or int(180_000 * _chance.lognormvariate(0, 0.5)),
            moves=64 + int(_chance.expovariate(1 / 25)),
        )
        for winner in winners
    )
    Attempt.objects.bulk_create(
        Attempt(
            daily_id=day,
            player_id=game.player_id,
            game=game,
            standing=Standing.RANKED,
            finished_at=ended_at,
            ms=game.ms,
            moves=game.moves,
            undos=_chance.choice((0, 0, 1, 4)),
        )
        for game in games
    )


def derive() -> None:
    """What each win would have left besides, and what a running database learns by itself."""
    with transaction.atomic():
        Tally.objects.all().delete()
        ids = list(Player.objects.order_by("pk").values_list("pk", flat=True))
        for first in range(0, len(ids), 1000):
            attempts_of_some = Attempt.objects.filter(player__in=ids[first : first + 1000])
            wins = wins_among(attempts_of_some.order_by("player"))
            bands.follow(wins)
            Tally.objects.bulk_create(
                tally
                for player_id, own in groupby(wins, attrgetter("player_id"))
                for tally in tallies.tallies_of(player_id, list(own))
            )
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


@transaction.atomic
def unfinished_games(games: Iterable[tuple[Returning, str, list[str]]]) -> list[str]:
    """Each is a player, a deal and the moves made so far. Returns their sockets' paths."""
    wanted = list(games)
    stored = Game.objects.bulk_create(
        Game(player=guest.player, mode="free", deal=deal) for guest, deal, _ in wanted
    )
    rows = (
        log.Row(game.pk, place, move, now_ms())
        for game, (*_, line) in zip(stored, wanted, strict=True)
        for place, move in enumerate(line)
    )
    while batch := list(islice(rows, 500)):
        log.append(batch)
    return [game.socket_path for game in stored]
