"""Two summaries of a player's games. Written out, since compiling them was most of a check."""

from typing import NamedTuple

from django.db import connection

from game.models import Outcome
from game.unranked import free_play
from game.unranked.guide import Guide
from leaderboard.models import Standing
from races.models import MODE as RACE_MODE
from storage import sql

SCORED = (Standing.RANKED, Standing.UNLISTED)
FULL_SKILL = 100
LEAST_CHOICES = 5  # With fewer, a game without a mistake says little.


class Counts(NamedTuple):
    deals_won: int
    relaxed_wins: int  # In free play, since every step of the journey is relaxed.
    losses: int
    races: int


class Feats(NamedTuple):
    """How many wins were such, on deals that were not typed in, published or played before."""

    at_par: int
    without_a_mistake: int
    silver: int  # Or better.
    gold: int


def counts_of(player_id: int) -> Counts:
    statement = f"""
        SELECT
            COUNT(DISTINCT deal) FILTER (WHERE outcome = '{Outcome.WON}'),
            COUNT(*) FILTER (WHERE outcome = '{Outcome.WON}' AND is_relaxed AND mode IN (%s, %s)),
            COUNT(*) FILTER (WHERE outcome IN ('{Outcome.GIVEN_UP}', '{Outcome.TIME_UP}')),
            COUNT(*) FILTER (WHERE mode = %s)
        FROM game_game WHERE player_id = %s AND mode != %s
    """
    free_modes = (free_play.MODE, free_play.CONTINUED_MODE)
    return Counts(*sql.fetch(statement, *free_modes, RACE_MODE, player_id, Guide.name)[0])


def feats_of(player_id: int) -> Feats:
    length = "json_array_length" if connection.vendor == "sqlite" else "jsonb_array_length"
    statement = f"""
        SELECT
            COUNT(*) FILTER (WHERE game.moves = par),
            COUNT(*) FILTER (WHERE skill = {FULL_SKILL} AND {length}(marks) >= {LEAST_CHOICES}),
            COUNT(*) FILTER (WHERE attempt.ms < silver_ms),
            COUNT(*) FILTER (WHERE attempt.ms < gold_ms)
        FROM game_game game
        LEFT JOIN leaderboard_attempt attempt ON attempt.game_id = game.id
        LEFT JOIN game_assessment assessment ON assessment.game_id = game.id
        LEFT JOIN game_solution solution ON solution.deal = game.deal
        LEFT JOIN game_dealtimes times ON times.deal = game.deal
        WHERE game.player_id = %s AND outcome = %s AND (is_fresh OR standing IN (%s, %s))
    """
    return Feats(*sql.fetch(statement, player_id, Outcome.WON, *SCORED)[0])
